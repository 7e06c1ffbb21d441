// The figures as Markdown tables.

export type Row = {
  name: string;
  unit: "" | "ms" | "KB" | "MB" | "×" | "%" | "million/s";
  piazza: number;
  peer?: number;
  pi?: number;
  /** At most or at least this figure, or at most the peer's divided by this. */
  target?: { atMost: number } | { atLeast: number } | { peerOver: number };
};

const format = (value: number) =>
  value.toLocaleString("en", Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

/** Undefined without a target. */
export function isMet({ piazza, peer = Number.NaN, target }: Row): boolean | undefined {
  if (!target) return undefined;
  if ("atLeast" in target) return piazza >= target.atLeast;
  return piazza <= ("atMost" in target ? target.atMost : peer / target.peerOver);
}

function cells(row: Row): string[] {
  const { name, unit, piazza, peer, pi, target } = row;
  const figure = (value?: number) =>
    value === undefined ? "" : `${format(value)}${unit === "×" ? "" : " "}${unit}`.trim();
  const ratio = peer && peer > 0 && piazza > 0 && unit !== "×" ? `${format(peer / piazza)}×` : "";
  const figures = [name, figure(piazza), figure(peer), figure(pi), ratio];
  if (!target) return [...figures, "", ""];
  const result = isMet(row) ? "met" : "**missed**";
  if ("atLeast" in target) return [...figures, `at least ${figure(target.atLeast)}`, result];
  if ("atMost" in target) return [...figures, `at most ${figure(target.atMost)}`, result];
  return [...figures, target.peerOver === 1 ? "at most the peer's" : `1/${target.peerOver} of the peer`, result];
}

/** Without the columns that no row fills. */
export function table(rows: Row[]): string {
  const head = ["Measurement", "Piazza", "Peer", "Pi", "Peer ÷ Piazza", "Target", "Result"];
  const rule = ["---", "--:", "--:", "--:", "--:", "---", "---"];
  const body = rows.map(cells);
  const isFilled = (_: string, column: number) => body.some((line) => line[column]);
  return [head, rule, ...body].map((line) => `| ${line.filter(isFilled).join(" | ")} |`).join("\n");
}
