// The directions that docs/architecture.md gives, checked on every import: static, dynamic and of types.
import { posix } from "node:path";
import { parseSync } from "vite";
import { expect, test } from "vitest";

/** Each may import itself and those before it. */
const layers = [["protocol", "i18n", "ui", "host"], ["state"], ["features"], ["frame"], ["main", "vscode", "worker"]];

/** The features that draw text of some kind. All others may use them, so they know only each other. */
const renderers = ["code", "diff", "markdown", "visuals"];

/** From a file's path under src/ to its text. */
type Sources = Record<string, string>;

function importsOf(sources: Sources) {
  return Object.entries(sources).flatMap(([from, text]) => {
    const { staticImports, staticExports, dynamicImports } = parseSync(from, text).module;
    return [
      ...staticImports.map(({ moduleRequest }) => moduleRequest.value),
      ...staticExports.flatMap(({ entries }) => entries.flatMap(({ moduleRequest }) => moduleRequest?.value ?? [])),
      ...dynamicImports.map(({ moduleRequest: { start, end } }) => text.slice(start + 1, end - 1)),
    ]
      .filter((path) => path.startsWith("."))
      .map((path) => ({ from, to: posix.join(posix.dirname(from), path) }));
  });
}

/** A words file stands beside its views, but is part of the language table. */
const partOf = (path: string) => (/\/words(\.ts)?$/.test(path) ? "i18n" : (path.split(/[/.]/)[0] ?? ""));
const layerOf = (path: string) => layers.findIndex((parts) => parts.includes(partOf(path)));
const featureOf = (path: string) => (partOf(path) === "features" ? path.split("/")[1] : undefined);

function faultsOf(sources: Sources): string[] {
  const faults = Object.keys(sources).flatMap((path) => (layerOf(path) < 0 ? `${path} is in no layer` : []));
  /** For each feature, the others that it uses, each with one import that shows it. */
  const uses = new Map<string, Map<string, string>>();
  for (const { from, to } of importsOf(sources)) {
    const line = `${from} imports ${to}`;
    if (layerOf(to) > layerOf(from)) faults.push(line);
    const [user, used] = [featureOf(from), featureOf(to)];
    if (user && used && renderers.includes(user) && !renderers.includes(used)) faults.push(line);
    if (user && used && user !== used) uses.set(user, (uses.get(user) ?? new Map()).set(used, line));
  }

  const done = new Set<string>();
  function walk(feature: string, way: { feature: string; line: string }[]) {
    const met = way.findIndex((step) => step.feature === feature);
    if (met >= 0) faults.push(["a cycle:", ...way.slice(met).map(({ line }) => line)].join("\n"));
    if (met >= 0 || done.has(feature)) return;
    for (const [used, line] of uses.get(feature) ?? []) walk(used, [...way, { feature, line }]);
    done.add(feature);
  }
  for (const feature of uses.keys()) walk(feature, []);
  return faults;
}

test("imports go downwards, and features form no cycle", () => {
  const found = import.meta.glob<string>("./**/*.{ts,tsx}", { query: "?raw", import: "default", eager: true });
  const sources = Object.fromEntries(Object.entries(found).map(([path, text]) => [path.slice(2), text]));
  expect(importsOf(sources)).toContainEqual({ from: "main.tsx", to: "frame/Frame" });
  expect(faultsOf(sources)).toEqual([]);
});

test.each<[Sources, string]>([
  [{ "ui/a.ts": 'import { b } from "../state/b";' }, "ui/a.ts imports state/b"],
  [{ "state/a.ts": 'import type { B } from "../features/b/b";' }, "state/a.ts imports features/b/b"],
  [{ "features/a/a.ts": '/* 汉字 */ import("../../frame/b");' }, "features/a/a.ts imports frame/b"],
  [{ "features/a/words.ts": 'export * from "./a";' }, "features/a/words.ts imports features/a/a"],
  [{ "features/diff/a.ts": 'import "../usage/b";' }, "features/diff/a.ts imports features/usage/b"],
  [{ "utils/a.ts": "" }, "utils/a.ts is in no layer"],
  [
    { "features/a/a.ts": 'import "../b/b.css";', "features/b/c.ts": 'import("../a/d");' },
    "a cycle:\nfeatures/a/a.ts imports features/b/b.css\nfeatures/b/c.ts imports features/a/d",
  ],
])("%j is a fault", (sources, fault) => expect(faultsOf(sources)).toEqual([fault]));
