import { createSignal } from "solid-js";
import type { Filter } from "../../protocol/generated";
import { showSidebar } from "../../state/layout";

/** What the sidebar lists. */
export type View = Exclude<Filter, "pinned"> | "all";

const [view, set] = createSignal<View>("all");

export { view };

export function setView(next: View) {
  set(next);
  showSidebar();
}
