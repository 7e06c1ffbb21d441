/** Some systems report a locale such as en-US@posix. */
function isValid(tag: string): boolean {
  try {
    return Intl.getCanonicalLocales(tag).length > 0;
  } catch {
    return false;
  }
}

/** Traditional Chinese is not Simplified, while British English is English. */
function isWrittenIn(language: string, tag: string): boolean {
  const [name, script] = language.split("-");
  // The first use of `maximize` loads a large table.
  return name === tag.split("-")[0] && (!script || script === new Intl.Locale(tag).maximize().script);
}

/**
 * The language to show, which is the chosen one or else the first of the browser's that is on offer, and the locale of
 * dates and numbers, which keeps the browser's region.
 */
export function match(offered: string[], chosen: string, browser: readonly string[]) {
  const usable = browser.filter(isValid);
  if (offered.includes(chosen))
    return { language: chosen, locale: usable.find((tag) => isWrittenIn(chosen, tag)) ?? chosen };
  const find = (tag: string) => offered.find((language) => isWrittenIn(language, tag));
  const language = usable.map(find).find(Boolean) ?? "en";
  return { language, locale: usable[0] ?? language };
}
