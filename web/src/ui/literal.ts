/** The attributes of a field for a path, a key or code, which the browser must neither complete nor correct. */
export const literal = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: false } as const;
