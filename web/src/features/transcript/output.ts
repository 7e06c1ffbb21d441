// Reads the text that the built-in tools write for the model.
import type { DiffLine } from "../../protocol/generated";

/** Parts a result from the note after it, such as "[Showing lines 1-20 of 90. …]". */
export function splitNote(text: string): { body: string; note?: string } {
  const found = /\n\n\[((?:Showing |Some lines |\d[^\n]*(?:more lines|limit reached))[^\n]*)\]$/.exec(text);
  return found ? { body: text.slice(0, found.index), note: found[1] } : { body: text };
}

const NOTHING = ["No matches found", "No files found matching pattern", "(empty directory)"];

/** The lines of a search or a listing. */
export function entries(text: string): string[] {
  return NOTHING.includes(text) ? [] : splitNote(text).body.split("\n").filter(Boolean);
}

type FileMatches = { path: string; lines: { line?: number; text: string; hit: boolean }[] };

/** Groups `path:1: match` and `path-2- context` lines by file. */
export function groupMatches(text: string): FileMatches[] {
  const files: FileMatches[] = [];
  for (const entry of entries(text)) {
    const [, path = files.at(-1)?.path ?? "", mark, line, rest = entry] =
      /^(.+?)([:-])(\d+)\2 (.*)$/s.exec(entry) ?? [];
    if (files.at(-1)?.path !== path) files.push({ path, lines: [] });
    files.at(-1)?.lines.push({ line: line ? Number(line) : undefined, text: rest, hit: mark === ":" });
  }
  return files;
}

export const exitCode = (text: string) => /Command exited with code (\d+)\s*$/.exec(text)?.[1];

export function countChanges(diff: DiffLine[]) {
  const count = (change: DiffLine["change"]) => diff.filter((line) => line.change === change).length;
  return { added: count("added"), removed: count("removed") };
}
