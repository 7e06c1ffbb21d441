// Blocks the first paint, so that the page never shows in the wrong theme.
// src/state/appearance.ts writes what this reads.
document.documentElement.dataset.theme =
  JSON.parse(localStorage.getItem(`piazza${new URL(document.baseURI).pathname}appearance`))?.theme ?? "system";
