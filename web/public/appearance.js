// Blocks the first paint, so that the page never shows in the wrong theme.
// src/state/appearance.ts writes what this reads.
document.documentElement.dataset.theme =
  JSON.parse(localStorage.getItem(`piazza${new URL(document.baseURI).pathname}appearance`))?.theme ?? "system";

// A session's page shows costs and times. Their first formatters are slow to make, and now the app is still on its way.
if (location.pathname.includes("/s/")) {
  setTimeout(() => {
    new Intl.NumberFormat("en", { style: "currency", currency: "USD", currencyDisplay: "narrowSymbol" }).format(1);
    new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" }).format(0);
  });
}
