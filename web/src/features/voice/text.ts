// Between what is written and what is spoken.

/** With a region, as speech services name languages: zh-Hans is zh-CN. */
export function spokenTag(locale: string): string {
  const { language, region } = new Intl.Locale(locale).maximize();
  return region ? `${language}-${region}` : language;
}

/** An answer need not be in the interface's language, and a voice is silent on a script that it does not know. */
export function languageOf(text: string, locale: string): string {
  const own = spokenTag(locale);
  if (/[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(text)) return "ja-JP";
  if (/\p{sc=Hangul}/u.test(text)) return "ko-KR";
  if (/\p{sc=Han}/u.test(text)) return own.startsWith("zh") ? own : "zh-CN";
  return /^(zh|ja|ko)-/.test(own) ? "en-US" : own;
}

/** Puts a space between two pieces, unless one is there or their script goes without. */
export function join(first: string, second: string): string {
  const seam = first.slice(-1) + second.slice(0, 1);
  const touches = !first || !second || /[\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}，。？！]|[.,;:?!)]$/u.test(seam);
  return touches ? first + second : `${first} ${second}`;
}
