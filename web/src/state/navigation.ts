// Which workspace and chat the page shows, kept in step with the address and the tabs.

import { batch, createEffect, createSignal, untrack } from "solid-js";
import { host } from "../host";
import { call, insist, onHost } from "../protocol/connection";
import type { SessionSummary, Workspace } from "../protocol/generated";
import { hostOf } from "../protocol/hosts";
import { basePath } from "../ui/stored";
import { hub, liveSession } from "./hub";
import { setDrawerOpen } from "./layout";
import { closeOverlay } from "./overlay";
import { showChat } from "./panes";
import { type Chat, createChat } from "./session/chat";
import {
  addTab,
  changeTab,
  dropTab,
  findTab,
  keepTab,
  lastTab,
  lastWorkspace,
  retitleTab,
  type Tab,
  tabsIn,
} from "./tabs";
import { findWorkspace, homeOf, loadWorkspaces, worktreeOf } from "./workspaces";

type Step = "pushState" | "replaceState";

const chats = new Map<string, Chat>();
/** By workspace, the chats that wait for the hub to name their session. */
const pending = new Map<string | undefined, Chat>();
/** Undefined when no workspace has been opened yet. */
const [chat, setChat] = createSignal<Chat>();
const [workspaceId, setWorkspaceId] = createSignal<string>();

export { chat, workspaceId };

/** Undefined for a session that was opened from its file, in a folder that was never opened. */
export const workspace = () => findWorkspace(workspaceId());
/** The same, but for a worktree its parent. */
export const home = () => findWorkspace(homeOf(workspaceId()));
export const sessionId = () => chat()?.session()?.view.id;
export const sessionUrl = (id: string) => `${basePath}s/${encodeURIComponent(id)}`;

function go(url: string, step: Step) {
  // An editor knows its pages by their addresses.
  if (!host && url !== location.pathname + location.search) history[step](null, "", url);
}

/** An open dialog would keep the focus from the next composer. */
function leave(url: string, step: Step) {
  closeOverlay();
  setDrawerOpen(false);
  // A reload replaces the address, and keeps the file that showed.
  if (step === "pushState") showChat();
  go(url, step);
}

/** A connection has one subscription to a session, so all that follow it share its chat. */
export function chatOf(id: string): Chat {
  const found = chats.get(id) ?? createChat(id);
  chats.set(id, found);
  return found;
}

/** Stops following a session, unless a tab needs it. One on another host would keep that awake. */
export function releaseChat(id: string) {
  if ((findTab(id) && ["", hostOf(workspaceId())].includes(hostOf(id))) || id === sessionId()) return;
  chats.get(id)?.session()?.close();
  chats.delete(id);
}

export function showSession(id: string, step: Step = "pushState") {
  const shown = chatOf(id);
  leave(sessionUrl(id), step);
  batch(() => {
    setWorkspaceId((now) => findTab(id)?.workspace ?? now);
    setChat(shown);
  });
}

/** A host may not be there to say which workspace a session is in, but its row does. */
export function placeSession({ id, workspace, title }: Pick<SessionSummary, "id" | "workspace" | "title">) {
  if (hostOf(id)) addTab({ id, workspace, title });
}

/** Shows a chat at once, and gives it its address when `find` has come up with a session. */
function showPending(workspace: string | undefined, find: () => Promise<string>) {
  const waiting = pending.get(workspace);
  if (waiting) return setChat(waiting);
  const shown = setChat(createChat(find(), workspace));
  pending.set(workspace, shown);
  shown.id.then(
    (id) => {
      pending.delete(workspace);
      chats.set(id, shown);
      if (chat() === shown) go(sessionUrl(id), "replaceState");
    },
    // The chat shows its own failure.
    () => pending.delete(workspace),
  );
}

async function createSession(workspace: string): Promise<string> {
  const { id } = await insist("session.create", { workspace });
  keepTab({ id, workspace, title: "" });
  return id;
}

export function isUnused({ id, title, workspace }: Tab): boolean {
  if (worktreeOf(workspace)) return false;
  const open = chats.get(id);
  return !title && !liveSession(id) && !open?.used && !open?.session()?.view.items.length;
}

export function newSession(workspace = homeOf(workspaceId()), step: Step = "pushState") {
  if (!workspace) return showLatest(step);
  const unused = tabsIn(workspace).find(isUnused);
  if (unused) return showSession(unused.id, step);
  leave(`${basePath}?workspace=${encodeURIComponent(workspace)}`, step);
  batch(() => {
    setWorkspaceId(workspace);
    showPending(workspace, () => createSession(workspace));
  });
}

export function showWorkspace(workspace: string, step: Step) {
  const tab = lastTab(workspace);
  if (tab) showSession(tab.id, step);
  else newSession(workspace, step);
}

/** Without a connection it is the one that this device showed last, so that its tabs are there. */
async function latestWorkspace(): Promise<string | undefined> {
  const [listed, pinged] = [loadWorkspaces(), call("hub.ping", {})];
  const remembered = await Promise.race([listed, pinged]).then(
    () => undefined,
    () => lastTab(lastWorkspace())?.workspace,
  );
  if (remembered) return remembered;
  // Each host has its own order of use, so only this device knows that another's came last.
  const all = await listed;
  return (all.find(({ id }) => hostOf(id) && id === homeOf(lastWorkspace())) ?? all[0])?.id;
}

function showLatest(step: Step) {
  leave(basePath, step);
  showPending(undefined, () =>
    latestWorkspace().then((latest) => {
      if (!latest) {
        setChat();
        throw new Error("no workspace");
      }
      setWorkspaceId((now) => now ?? latest);
      return lastTab(latest)?.id ?? createSession(latest);
    }),
  );
}

export async function openFolder(path: string, host: string) {
  const { id } = await onHost(host)("workspace.open", { path });
  await loadWorkspaces();
  showWorkspace(id, "pushState");
}

/** One whose host is away shows at once, and says so. */
export async function reopen({ id, file, cwd }: Workspace) {
  const isAway = hub.hosts.some(({ name, state }) => name === hostOf(id) && state !== "connected");
  return isAway ? showWorkspace(id, "pushState") : openFolder(file ?? cwd, hostOf(id));
}

/** Stops following a host's sessions. Their tabs and drafts stay. */
export function releaseHost(name: string) {
  for (const [id, open] of chats) {
    if (hostOf(id) !== name) continue;
    open.session()?.close();
    chats.delete(id);
  }
}

/** Moves on from a workspace that is no longer on the list. */
export function leaveWorkspace(id: string | undefined) {
  if (id !== homeOf(workspaceId())) return;
  batch(() => {
    setWorkspaceId();
    showLatest("pushState");
  });
}

/** For a session that the hub has moved to another workspace. */
export function rehome(id: string, workspace: string) {
  changeTab(id, "workspace", workspace);
  // If this fails the connection is gone, and the next one brings a snapshot.
  chats
    .get(id)
    ?.session()
    ?.catchUp()
    .catch(() => {});
}

/** After a change of trust, Pi offers other models, commands and tools. */
export function renewOptions() {
  for (const open of chats.values()) open.options.forget();
  chat()?.options.prefetch();
}

/** The session goes on running. */
export function closeTab(id = sessionId()) {
  if (!id) return;
  const open = tabsIn(workspaceId());
  const index = open.findIndex((tab) => tab.id === id);
  const neighbour = open[index + 1] ?? open[index - 1];
  const shown = id === sessionId();
  // It would only make way for another empty one, and its draft would be out of reach.
  if (shown && !neighbour && open[index] && isUnused(open[index])) return;
  batch(() => {
    chats.get(id)?.session()?.close();
    chats.delete(id);
    dropTab(id);
    if (shown && neighbour) showSession(neighbour.id);
    else if (shown) newSession();
  });
}

function followAddress() {
  const id = location.pathname.slice(basePath.length).match(/^s\/([^/]+)/)?.[1];
  const workspace = new URLSearchParams(location.search).get("workspace");
  if (id) showSession(decodeURIComponent(id), "replaceState");
  else if (workspace) showWorkspace(workspace, "replaceState");
  else showLatest("replaceState");
}

/** Call it once, inside the app's root. Without a workspace, the address says what shows. */
export function startNavigation(workspace?: string) {
  if (workspace) showWorkspace(workspace, "replaceState");
  else followAddress();
  // Unlike a reload, an address that was typed or followed means its chat.
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (arrival?.type === "navigate") showChat();
  addEventListener("popstate", followAddress);
  addEventListener("popstate", showChat);

  createEffect(() => {
    const session = chat()?.session();
    if (!session?.loaded()) return;
    const { id, workspace, title } = session.view;
    setWorkspaceId(workspace);
    untrack(() => keepTab({ id, workspace, title }));
  });
  createEffect((before: string[]) => {
    for (const { id, title } of hub.sessions) untrack(() => retitleTab(id, title));
    // The hub names a session after an extension command for as long as that runs.
    for (const id of before.filter((id) => !liveSession(id))) {
      const session = chats.get(id)?.session();
      untrack(() => session?.loaded() && retitleTab(id, session.view.title));
    }
    return hub.sessions.map(({ id }) => id);
  }, []);
}
