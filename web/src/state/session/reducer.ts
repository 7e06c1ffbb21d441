import type { ExtensionUi, Item, Level, Patch, Snapshot, Status } from "../../protocol/generated";

/** The smallest write that applies a patch, so that its cost does not grow with the transcript. */
export type Change =
  | { type: "item"; index: number; item: Item }
  | { type: "items"; items: Item[] }
  | { type: "status"; status: Status }
  | { type: "extensionUi"; ui: ExtensionUi }
  | { type: "notify"; level: Level; text: string }
  /** The patch is for an item on a page that is not loaded. */
  | { type: "none" };

/** Never mutates. After a `gap` the caller subscribes again; a patch that was `seen` is dropped. */
export function reduce(view: Pick<Snapshot, "seq" | "items">, patch: Patch): Change | "gap" | "seen" {
  if (patch.seq <= view.seq) return "seen";
  if (patch.seq > view.seq + 1) return "gap";
  // What changes is nearly always at the end.
  const find = (id: string) => view.items.findLastIndex((item) => item.id === id);
  switch (patch.op) {
    case "add":
      return { type: "item", index: view.items.length, item: patch.item };
    case "replace": {
      const index = find(patch.item.id);
      return index < 0 ? { type: "none" } : { type: "item", index, item: patch.item };
    }
    case "append": {
      const index = find(patch.id);
      const item = view.items[index];
      return item ? { type: "item", index, item: { ...item, text: item.text + patch.text } } : { type: "none" };
    }
    case "remove": {
      const gone = new Set(patch.ids);
      return { type: "items", items: view.items.filter((item) => !gone.has(item.id)) };
    }
    case "status":
      return { type: "status", status: patch.status };
    case "extensionUi":
      return { type: "extensionUi", ui: patch.ui };
    case "notify":
      return { type: "notify", level: patch.level, text: patch.text };
  }
}

/** Whether an item is the one named, or belongs to the tree's node of that id. */
export const isPartOf = (item: Item, id: string) => item.id === id || item.id.startsWith(`${id}.`);

type Page = Pick<Snapshot, "items" | "earlier">;

/** A fresh page with the earlier items that are held in front of it. Undefined if items between them are missing. */
export function join(held: Page, fresh: Page): Page | undefined {
  if (fresh.earlier === null || held.items.length === 0) return fresh;
  const index = held.items.findIndex((item) => item.id === fresh.items[0]?.id);
  if (index >= 0) return { items: [...held.items.slice(0, index), ...fresh.items], earlier: held.earlier };
  return fresh.items.some((item) => item.id === held.items[0]?.id) ? fresh : undefined;
}
