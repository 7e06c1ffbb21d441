import { createSignal } from "solid-js";
import { shownHost } from "./hosts";
import { preferences } from "./preferences";
import type { Chat } from "./session/chat";

/** Keeps the panel for its later steps, when there is a provider. It holds the name of the host. */
const [begun, setBegun] = createSignal<string>();

export { setBegun };

/** The panel takes the place of an empty transcript. */
export function showsFirstRun(chat: Chat): boolean {
  const view = chat.session()?.view;
  const isEmpty = view?.state === "idle" && view.items.length === 0 && !chat.used;
  return (
    preferences()?.firstRun === "pending" &&
    isEmpty &&
    (begun() === shownHost() || chat.options.value()?.models.length === 0)
  );
}
