import { describe, expect, test } from "vitest";
import type { Item, ItemKind } from "../../protocol/generated";
import { styleOutput } from "../../ui/ansi";
import { entries, exitCode, groupMatches, splitNote } from "./output";
import { sumAnswer, toRows } from "./rows";

describe("rows", () => {
  const kinds: Record<string, ItemKind> = {
    u: "user",
    a: "assistant",
    t: "tool",
    k: "thinking",
    s: "shell",
    n: "notice",
  };
  const usage = { input: 10, output: 1, cacheRead: 0, cacheWrite: 0, cost: 0.5, context: 11 };
  /** A letter an item; a capital carries usage. */
  const items = (letters: string): Item[] =>
    [...letters].map((letter, index) => ({
      id: `${letter}${index}`,
      kind: kinds[letter.toLowerCase()] ?? "custom",
      text: "",
      usage: letter < "a" ? usage : undefined,
    }));

  test.each([
    ["ukatTkTA", false, "u k a tTkT A=30"],
    ["uTA", true, "u T A=20"],
    ["uTa", true, "u T a"],
    ["uaT", true, "u a T"],
    ["uAsuTn", false, "u A=10 s u T n=10"],
    ["uTuA", false, "u T=10 u A=10"],
    ["TAuA", false, "T A=? u A=10"],
  ])("%s, busy: %s", (letters, busy, expected) => {
    const drawn = toRows(items(letters), { busy, atStart: false }).map(({ items, answer }) => {
      const total = answer ? `=${answer.whole ? sumAnswer(answer.items).input : "?"}` : "";
      return items.map((item) => item.id[0]).join("") + total;
    });
    expect(drawn.join(" ")).toBe(expected);
  });
});

describe("terminal output", () => {
  test.each([
    ["a\r\nb\r\n", "a\nb\n"],
    ["10%\r50%\r100%\ndone", "100%\ndone"],
    ["50%\r\x1b[0m", "50%"],
    ["one\x1b[2K\x1b[1Gtwo", "two"],
    ["\x1b[?25l\x1b]0;title\x07\x1b(Ba\x07", "a"],
    ["\x1b]8;;https://example.com\x1b\\link\x1b]8;;\x1b\\", "link"],
    ["cut \x1b[3", "cut "],
    ["<b>&amp;</b>", "<b>&amp;</b>"],
  ])("%j reads %j", (output, expected) => {
    const text = styleOutput(output).map((part) => part.text);
    expect(text.join("")).toBe(expected);
  });

  test.each([
    ["\x1b[31ma", "var(--ansi-red)"],
    ["\x1b[92mold\rnew", "var(--ansi-bright-green)"],
    ["\x1b[38;5;196ma", "rgb(255, 0, 0)"],
    ["\x1b[38;2;1;2;3ma", "rgb(1, 2, 3)"],
  ])("%j is %s", (output, color) => {
    expect(styleOutput(output)).toMatchObject([{ color }]);
  });
});

describe("tool results", () => {
  test("a note is parted from the file, and a file's own brackets are not", () => {
    expect(splitNote("a\n\n[3 more lines in file. Use offset=2 to continue.]")).toEqual({
      body: "a",
      note: "3 more lines in file. Use offset=2 to continue.",
    });
    expect(splitNote("a\n\n[workspace]")).toEqual({ body: "a\n\n[workspace]" });
  });

  test("matches are grouped by file", () => {
    expect(groupMatches("a-1.ts-1- x\na-1.ts:2: y:3: z\nb.ts:9: ")).toEqual([
      {
        path: "a-1.ts",
        lines: [
          { line: 1, text: "x", hit: false },
          { line: 2, text: "y:3: z", hit: true },
        ],
      },
      { path: "b.ts", lines: [{ line: 9, text: "", hit: true }] },
    ]);
  });

  test("finding nothing is no entry", () => expect(entries("No matches found")).toEqual([]));

  test("the exit code is read", () => expect(exitCode("a\n\nCommand exited with code 2")).toBe("2"));
});
