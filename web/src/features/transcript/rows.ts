import type { Item } from "../../protocol/generated";

/** What the list draws as one: an item, or consecutive tool calls with the thinking between them. */
export type Row = {
  /** The id of its first item. */
  key: string;
  items: [Item, ...Item[]];
  /** On the last row of a finished answer: everything since the user's message. */
  answer?: Answer;
};

/** `whole` is false while the answer's start is on a page that is not loaded. */
export type Answer = { items: Item[]; whole: boolean; prompt?: string };

/** An artifact is there to be seen, so it has a row of its own and never folds. */
const isCall = (item?: Item) => item?.kind === "tool" && item.name !== "show_artifact";
const isModels = (item: Item) => ["assistant", "thinking", "tool", "notice"].includes(item.kind);

/** A request that ended in prose or a notice asked for no tool, so nothing follows it. */
const endsAnswer = (item?: Item) => item?.kind === "notice" || (item?.kind === "assistant" && item.usage !== undefined);

export function toRows(items: readonly Item[], options: { busy: boolean; atStart: boolean }): Row[] {
  const rows: Row[] = [];
  let answer: Answer = { items: [], whole: options.atStart };
  let answerEnd: Row | undefined;
  for (const item of items) {
    if (item.kind === "user") {
      if (answerEnd) answerEnd.answer = answer;
      answerEnd = undefined;
      answer = { items: [], whole: true, prompt: item.id };
    }
    let row = rows.at(-1);
    if (row && isCall(row.items[0]) && (isCall(item) || item.kind === "thinking")) {
      row.items.push(item);
    } else {
      row = { key: item.id, items: [item] };
      rows.push(row);
    }
    if (!isModels(item)) continue;
    answer.items.push(item);
    answerEnd = row;
  }
  if (answerEnd && (!options.busy || endsAnswer(answerEnd.items.at(-1)))) answerEnd.answer = answer;
  return rows;
}

/** Whether the model went on after a failure, with no message from the user in between. */
export function wasRetried(notice: Item, items: readonly Item[]): boolean {
  const next = items[items.findIndex(({ id }) => id === notice.id) + 1];
  return (notice.name === "error" || notice.name === "interrupted") && !!next && isModels(next);
}

export function sumAnswer(items: readonly Item[]) {
  const sum = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cost: 0 };
  for (const { usage } of items) {
    for (const key of Object.keys(sum) as (keyof typeof sum)[]) sum[key] += usage?.[key] ?? 0;
  }
  return sum;
}

export const answerText = (items: readonly Item[]) =>
  items
    .filter((item) => item.kind === "assistant")
    .map((item) => item.text.trim())
    .join("\n\n");
