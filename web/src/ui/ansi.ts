// biome-ignore-all lint/suspicious/noControlCharactersInRegex: terminal output is made of them
import Anser from "anser";

export type Styled = { text: string; color?: string; background?: string; decorations: string };

const STYLE = /\x1b\[[\d;]*m/g;
/** A control sequence, a string command or a short escape, each perhaps cut off by the stream. */
const ESCAPE =
  /\x1b(?:\[[0-?]*[ -/]*[@-~]?|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~]?)|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]/g;

function keepStyle(sequence: string): string {
  if (/^\x1b\[[\d;]*m$/.test(sequence)) return sequence;
  // Progress bars go to the first column this way too.
  return /^\x1b\[[01]?G$/.test(sequence) ? "\r" : "";
}

/** What was written last stands for the line. The styles set before it still hold. */
function overwrite(line: string): string {
  if (!line.includes("\r")) return line;
  const passes = line.split("\r");
  const last = passes.findLastIndex((pass) => pass.replace(STYLE, "") !== "");
  return passes.map((pass, index) => (index < last ? pass.match(STYLE)?.join("") : pass)).join("");
}

function colour(name: string | null, exact: string | null): string | undefined {
  if (!name) return undefined;
  if (name === "ansi-truecolor") return `rgb(${exact})`;
  if (!name.startsWith("ansi-palette-")) return `var(--${name})`;
  return `rgb(${Anser.ansiToJson(`\x1b[38;5;${name.split("-")[2]}m.`).at(-1)?.fg})`;
}

/** Turns a command's output into styled text. Escapes other than styles are dropped. */
export function styleOutput(output: string): Styled[] {
  const clean = output.replace(ESCAPE, keepStyle).split("\n").map(overwrite).join("\n");
  return Anser.ansiToJson(clean, { use_classes: true, remove_empty: true }).map((entry) => ({
    text: entry.content,
    color: colour(entry.fg, entry.fg_truecolor),
    background: colour(entry.bg, entry.bg_truecolor),
    decorations: entry.decorations.join(" "),
  }));
}
