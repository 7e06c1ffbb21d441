// What cannot wait for the app, or need not: this runs while that is still on its way.
{
  const basePath = new URL(document.baseURI).pathname;
  const stored = (name) => JSON.parse(localStorage.getItem(`piazza${basePath}${name}`));

  // It blocks the first paint, so that the page never shows in the wrong theme. src/state/appearance.ts writes this.
  document.documentElement.dataset.theme = stored("appearance")?.theme ?? "system";

  // src/protocol/connection.ts takes it over. A sign-in link brings another token.
  const token = stored("token");
  if (token && !location.hash) {
    const url = `${location.origin.replace("http", "ws")}${basePath}api/ws`;
    window.earlySocket = new WebSocket(url, ["piazza", `token.${token}`]);
  }

  // A session's page shows costs and times, whose first formatters are slow to make.
  if (location.pathname.includes("/s/")) {
    setTimeout(() => {
      new Intl.NumberFormat("en", { style: "currency", currency: "USD", currencyDisplay: "narrowSymbol" }).format(1);
      new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" }).format(0);
    });
  }
}
