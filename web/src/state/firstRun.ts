import { createEffect, createSignal } from "solid-js";
import { stored } from "../ui/stored";
import { shownHost } from "./hosts";
import { hub } from "./hub";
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

/** The hosts that have had a model. Only a started Pi can tell, and their greeting need not wait for that. */
const [equipped, setEquipped] = stored<string[]>("equipped", []);

/** Whether it is too early to tell if an empty chat gets the greeting or the panel. */
export function createUndecided(chat: Chat): () => boolean {
  const isEquipped = () => equipped().includes(shownHost());
  createEffect(() => {
    if (chat.options.value()?.models.length && !isEquipped()) setEquipped((hosts) => [...hosts, shownHost()]);
  });
  const isTold = () =>
    (chat.options.value() && preferences()) || chat.options.failure() || hub.runtime.type === "failed";
  return () => !isEquipped() && (preferences()?.firstRun ?? "pending") === "pending" && !isTold();
}
