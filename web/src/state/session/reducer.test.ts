import { expect, test } from "vitest";
import type { Item, Patch } from "../../protocol/generated";
import { join, reduce } from "./reducer";

const item = (id: string, text = ""): Item => Object.freeze({ id, kind: "assistant", text });
const view = { seq: 7, items: Object.freeze([item("a", "one"), item("b", "two")]) as Item[] };
const next = { session: "s", seq: 8 };

test.each<[string, Patch, ReturnType<typeof reduce>]>([
  ["an item goes at the end", { ...next, op: "add", item: item("c") }, { type: "item", index: 2, item: item("c") }],
  [
    "text joins its item",
    { ...next, op: "append", id: "a", text: "!" },
    { type: "item", index: 0, item: item("a", "one!") },
  ],
  [
    "a replacement keeps its place",
    { ...next, op: "replace", item: item("a", "1") },
    { type: "item", index: 0, item: item("a", "1") },
  ],
  [
    "removing leaves the rest",
    { ...next, op: "remove", ids: ["a", "z"] },
    { type: "items", items: [item("b", "two")] },
  ],
  ["text for an unloaded item is passed over", { ...next, op: "append", id: "z", text: "!" }, { type: "none" }],
  ["so is its replacement", { ...next, op: "replace", item: item("z") }, { type: "none" }],
  ["a repeated patch is dropped", { ...next, seq: 7, op: "append", id: "b", text: "!" }, "seen"],
  ["a missed patch is a gap", { ...next, seq: 9, op: "append", id: "b", text: "!" }, "gap"],
])("%s", (_, patch, expected) => {
  expect(reduce(view, patch)).toEqual(expected);
});

test("streaming into a long transcript touches only its last item", () => {
  const touched = new Set<PropertyKey>();
  const items = new Proxy(
    Array.from({ length: 5000 }, (_, index) => item(String(index))),
    {
      get(target, key) {
        touched.add(key);
        return Reflect.get(target, key);
      },
    },
  );
  reduce({ seq: 7, items }, { ...next, op: "append", id: "4999", text: "!" });
  expect([...touched].filter((key) => /^\d+$/.test(String(key)))).toEqual(["4999"]);
});

const page = (ids: string, earlier: string | null) => ({ items: [...ids].map((id) => item(id)), earlier });

test.each([
  ["earlier items are kept", page("defg", "d"), page("bcdefg", "b")],
  ["those of a branch that was left are not", page("cx", "c"), page("bcx", "b")],
  ["a page that reaches further back is taken whole", page("abc", "a"), page("abc", "a")],
  ["so is one that starts the session", page("xy", null), page("xy", null)],
  ["a page that does not meet them cannot be joined", page("gh", "g"), undefined],
])("in a fresh snapshot, %s", (_, fresh, expected) => {
  expect(join(page("bcde", "b"), fresh)).toEqual(expected);
});
