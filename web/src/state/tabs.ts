import { stored } from "../ui/stored";
import { homeOf } from "./workspaces";

export type Tab = {
  id: string;
  workspace: string;
  /** Empty for a file or the changes, and for a session without a message. */
  title: string;
  /** Absent for a session. */
  kind?: "file" | "terminal" | "changes" | "browser";
  path?: string;
  unsaved?: boolean;
};

const [tabs, updateTabs] = stored<Tab[]>("tabs", []);
const [lastShown, updateLastShown] = stored<Record<string, string>>("lastShown", {});
const [lastWorkspace, updateLastWorkspace] = stored("lastWorkspace", "");

export { lastWorkspace, tabs };

/** A workspace and its worktrees share their sessions' tabs. Each has its own files and terminals. */
export const stripOf = (workspace: string | undefined, among = tabs()) =>
  among.filter((tab) => (tab.kind ? tab.workspace === workspace : homeOf(tab.workspace) === homeOf(workspace)));

/** The sessions among them. */
export const tabsIn = (workspace: string | undefined) => stripOf(workspace).filter(({ kind }) => !kind);

export const findTab = (id: string) => tabs().find((tab) => tab.id === id);

export function lastTab(workspace: string): Tab | undefined {
  const open = tabsIn(workspace);
  return open.find(({ id }) => id === lastShown()[workspace]) ?? open.at(-1);
}

/** Adds or updates the tab, and makes it the one that its workspace opens with. */
export function keepTab(tab: Tab) {
  addTab(tab);
  changeTab(tab.id, "workspace", tab.workspace);
  retitleTab(tab.id, tab.title);
  updateLastShown((all) => ({ ...all, [tab.workspace]: tab.id }));
  updateLastWorkspace(() => tab.workspace);
}

export function addTab(tab: Tab) {
  if (!findTab(tab.id)) updateTabs((all) => [...all, tab]);
}

export function changeTab<K extends keyof Tab>(id: string, key: K, value: Tab[K]) {
  const tab = findTab(id);
  if (tab && tab[key] !== value) updateTabs((all) => all.map((one) => (one === tab ? { ...tab, [key]: value } : one)));
}

export const retitleTab = (id: string, title: string) => changeTab(id, "title", title);

/** Puts a tab where another one is. */
export function moveTab(id = "", to = "") {
  const tab = findTab(id);
  const index = tabs().findIndex((one) => one.id === to);
  if (tab && index >= 0) updateTabs((all) => all.filter((one) => one !== tab).toSpliced(index, 0, tab));
}

export function dropTab(id: string) {
  updateTabs((all) => all.filter((tab) => tab.id !== id));
}

const closed: Tab[] = [];

/** A terminal's shell ends with its tab, and a session without a message has nothing to come back to. */
export function noteClosed(tab: Tab) {
  if (tab.kind ? tab.kind !== "terminal" : tab.title) closed.push({ ...tab, unsaved: false });
}

export function lastClosed(workspace: string | undefined): Tab | undefined {
  const isOpen = ({ id, path }: Tab) => stripOf(workspace).some((tab) => (path ? tab.path === path : tab.id === id));
  return stripOf(workspace, closed).findLast((tab) => !isOpen(tab));
}
