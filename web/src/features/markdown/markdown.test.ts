import { expect, test } from "vitest";
import { findLanguage, languageOfPath } from "../code/languages";
import { codeTarget, linkAddress, linkTarget } from "./address";
import { closeOpenMarks, parse, parseFile, streamParser } from "./blocks";

const sample = `# Title

Some **bold** text
on two lines.

1. one

2. two
   - [x] nested

| a | b |
|---|--:|
| 1 | 2 |

\`\`\`js
const a = 1;

const b = 2;
\`\`\`

> quoted

Heading
---
<div>

The end.
`;

test.each([
  ["LF", sample],
  ["CRLF", sample.replaceAll("\n", "\r\n")],
])("every prefix of a stream with %s parses as it does whole", (_, text) => {
  const next = streamParser();
  for (let end = 0; end <= text.length; end++) {
    expect(next(text.slice(0, end))).toEqual([...parse(text.slice(0, end))]);
  }
});

test("finished blocks are not parsed again", () => {
  const next = streamParser();
  const before = next(sample);
  const after = next(`${sample}More`);
  const table = before.findIndex((token) => token.type === "table");
  expect(after[table]).toBe(before[table]);
  expect(next(`${sample}More.`, true)[table]).toBe(before[table]);
});

test("at the end of a stream, a link's definition reaches the blocks before it", () => {
  const next = streamParser();
  const text = `[Docs][1]\n\n${sample}\n> [1]: https://example.com\n\n${sample}`;
  for (let end = 0; end < text.length; end += 20) next(text.slice(0, end));
  expect(next(text, true)[0]).toMatchObject({ tokens: [{ type: "link", href: "https://example.com" }] });
});

test("a replaced text starts over", () => {
  const next = streamParser();
  next(sample);
  expect(next("Other").map((token) => token.raw)).toEqual(["Other"]);
});

test.each([
  ["a **b", "a **b**"],
  ["a **b*", "a **b**"],
  ["a **", "a "],
  ["- a `b", "- a `b`"],
  ["a `", "a "],
  ["**a `b", "**a `b`**"],
  ["see [a](https://exa", "see a"],
  ["a **b** and `c**`", "a **b** and `c**`"],
  ["2 ** 3", "2 ** 3"],
  ["```\na **b", "```\na **b"],
])("while it streams, %j shows as %j", (text, shown) => {
  expect(closeOpenMarks(parse(text)).map(({ raw }) => raw)).toEqual([shown]);
});

test("a table's bars never show while it streams", () => {
  const text = "Before\n\n| a | `b` \\| c | **d** |\n|:--|---|--:|\n| 1 | 2 | 3 |";
  for (let end = "Before".length; end <= text.length; end++) {
    const blocks = closeOpenMarks(parse(text.slice(0, end))).filter(({ type }) => type !== "space");
    expect(["", "table"], text.slice(0, end)).toContain(
      blocks
        .slice(1)
        .map(({ type }) => type)
        .join(),
    );
  }
});

test.each([
  ["../a%20b.md#usage", { path: "../a b.md" }],
  ["a.ts#L12-L14", { path: "a.ts", line: 12 }],
  ["src/a.ts:12:3", { path: "src/a.ts", line: 12 }],
  ["100%.png?raw=true", { path: "100%.png" }],
  ["#usage", undefined],
  ["//example.com/a", undefined],
  ["javascript:alert(1)", undefined],
])("the link %j names the file %j", (href, expected) => {
  expect(linkTarget(href)).toEqual(expected);
});

test("only code that looks like a path is looked up", () => {
  expect(["a.ts:2", "a.b()", "npm run a.b", "name"].filter(codeTarget)).toEqual(["a.ts:2"]);
});

test("a file's front matter is code, and a rule at its start is a rule", () => {
  expect(parseFile("---\nname: a\n---\n# B")).toMatchObject([{ type: "code", text: "name: a" }, { type: "heading" }]);
  expect(parseFile("---\n\nText\n\n---\n")[0]?.type).toBe("hr");
});

test("HTML is text", () => {
  expect([...parse("<script>a</script> *b*")]).toMatchObject([
    { type: "paragraph", tokens: [{ type: "text", text: "<script>a</script> " }, { type: "em" }] },
  ]);
});

test.each([
  ["https://example.com/a", "https://example.com/a"],
  ["mailto:a@example.com", "mailto:a@example.com"],
  [" JaVa\tScript:alert(1)", undefined],
  ["data:text/html,a", undefined],
  ["//example.com", undefined],
  ["src/a.ts", undefined],
])("the link %j leads to %j", (href, expected) => {
  expect(linkAddress(href)?.href).toBe(expected);
});

test("languages are found by name, alias and file name", () => {
  expect(["Rust", "sh", "constructor"].map(findLanguage)).toEqual(["rust", "shellscript", undefined]);
  expect(["a.b/c.test.ts", "ci/Dockerfile", "notes"].map(languageOfPath)).toEqual(["typescript", "docker", undefined]);
});
