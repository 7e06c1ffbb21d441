// Which file or terminal shows, and whether it covers the chat or sits beside it.

import { batch, createSignal } from "solid-js";
import { host } from "../host";
import { hostOf } from "../protocol/hosts";
import { narrow } from "../ui/media";
import { basePath, stored } from "../ui/stored";
import { setDrawerOpen } from "./layout";
import { addTab, dropTab, findTab, stripOf } from "./tabs";

export type FileCommand = "save" | "edit" | "find" | "comment" | "external";

// Each window shows its own.
const KEY = `piazza${basePath}pane`;
const [paneId, setPaneId] = createSignal(sessionStorage.getItem(KEY) ?? "");
const [wantsSplit, updateSplit] = stored("split", false);
/** Whether the pane was used more recently than the chat beside it. */
const [paneActive, setPaneActive] = createSignal(false);
/** The line that a file is to show once it has loaded, and whether to edit there. */
const [wanted, setWanted] = createSignal<{ id: string; line: number; edit?: boolean }>();
/** What the file that shows can do at present. */
const [fileCommands, setFileCommands] = createSignal<Partial<Record<FileCommand, () => unknown>>>({});

export { fileCommands, paneActive, paneId, setFileCommands, setPaneActive, setWanted, wanted };

export const split = () => wantsSplit() && !narrow();
export const toggleSplit = () => updateSplit((on) => !on);

function setPane(id: string) {
  sessionStorage.setItem(KEY, id);
  setPaneId(id);
}

export function showPane(id: string) {
  setDrawerOpen(false);
  setPane(id);
  setPaneActive(true);
}

export function showChat() {
  if (!split()) setPane("");
  setPaneActive(false);
}

export function openFile(workspace: string, path: string, line?: number, edit?: boolean) {
  // The editor has only its own machine's files.
  if (host && !hostOf(workspace)) return host.openFile(workspace, path, line);
  const id = stripOf(workspace).find((tab) => tab.path === path)?.id ?? `file${Math.random()}`;
  batch(() => {
    addTab({ id, workspace, title: "", kind: "file", path });
    setWanted(line ? { id, line, edit } : undefined);
    showPane(id);
  });
}

/** The nearest file or terminal takes its place. */
export function dropPane(id: string) {
  const panes = stripOf(findTab(id)?.workspace).filter(({ kind }) => kind);
  const index = panes.findIndex((tab) => tab.id === id);
  batch(() => {
    if (id === paneId()) setPane((panes[index + 1] ?? panes[index - 1])?.id ?? "");
    dropTab(id);
  });
}
