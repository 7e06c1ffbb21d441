// The way to what is downloaded after the first screen.
import { type JSX, lazy } from "solid-js";
import { closeTab, workspaceId } from "../state/navigation";
import { openLoaded, whenLoaded } from "../state/overlay";
import { currentTab } from "../state/strip";
import { findTab, noteClosed, stripOf } from "../state/tabs";

const load = () => import("./overlays");

export const FindBar = lazy(() => import("../features/search/FindBar"));

type Overlays = Awaited<ReturnType<typeof load>>;

export const lazily = (act: (views: Overlays) => unknown) => whenLoaded(load(), act);

export const openView = (view: (views: Overlays) => JSX.Element) => openLoaded(load(), view);

/** Closes a tab of any kind. A file or a terminal may ask first. */
export function close(id = currentTab()) {
  const tab = findTab(id ?? "");
  if (tab) noteClosed(tab);
  return tab?.kind ? lazily((views) => views.closePane(tab)) : closeTab(id);
}

/** A terminal or an unsaved file would have to ask, and stays. */
export function closeOthers(...kept: (string | undefined)[]) {
  for (const { id, kind, unsaved } of stripOf(workspaceId())) {
    if (!kept.includes(id) && kind !== "terminal" && !unsaved) close(id);
  }
}

// Fetched at the first key or touch, so that what is typed right after a shortcut reaches its dialog.
for (const type of ["keydown", "pointerdown"]) addEventListener(type, () => load().catch(() => {}), { once: true });
