import { expect, test } from "vitest";
import { sentences } from "./sentences";
import { join, languageOf } from "./text";

test("Markdown is spoken without its marks, addresses and code blocks", () => {
  const markdown = [
    "# Done\nI fixed **two** bugs in `a.ts`. See [the docs](https://example.com) & more.",
    "```sh\nrm x\n```",
    "- one\n- two\n  - three",
    "| a | b |\n|---|---|\n| 1 | 2 |",
    "> 好了。还有吗？",
  ];
  expect(sentences(markdown.join("\n\n")).join("|")).toBe(
    "Done|I fixed two bugs in a.ts.|See the docs & more.|Code block.|one|two|three|a, b|1, 2|好了。|还有吗？",
  );
});

test.each([
  ["Done", "en-GB", "en-GB"],
  ["Done", "zh-Hans", "en-US"],
  ["改好了 a.ts", "en", "zh-CN"],
  ["改好了", "zh-TW", "zh-TW"],
  ["完了しました", "zh-Hans", "ja-JP"],
])("%s, in %s, is said in %s", (text, locale, expected) => expect(languageOf(text, locale)).toBe(expected));

test("dictated words are set apart where their script does so", () => {
  const pairs = ["Fix|it", "Fix |it", "|it", "it|.", "Done.|Next", "修复|它"].map((pair) => pair.split("|"));
  expect(pairs.map(([a = "", b = ""]) => join(a, b))).toEqual([
    "Fix it",
    "Fix it",
    "it",
    "it.",
    "Done. Next",
    "修复它",
  ]);
});
