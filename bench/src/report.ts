// Writes a run's figures into docs/performance.md, each block in the place of the one under its marker.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { repository } from "./home";

const PAGE = join(repository, "docs/performance.md");
const marker = (name: string) => `<!-- bench: ${name} -->`;

/** Before the run, so that no figure is measured and then has no place. */
export function requirePlaces(names: string[]) {
  const page = readFileSync(PAGE, "utf8");
  const lacking = names.find((name) => !page.includes(marker(name)));
  if (lacking) throw new Error(`${PAGE} lacks the line ${marker(lacking)}. Put it below that measurement's method.`);
}

export function writeReport(blocks: Record<string, string>) {
  const fill = (_: string, name: string) => `${marker(name)}\n${blocks[name]}\n`;
  writeFileSync(PAGE, readFileSync(PAGE, "utf8").replace(/^<!-- bench: (\S+) -->\n(.+\n)*/gm, fill));
  console.error(`Wrote ${PAGE}`);
}
