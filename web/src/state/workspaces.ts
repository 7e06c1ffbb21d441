import { batch, createSignal } from "solid-js";
import { t } from "../i18n";
import { call, insist } from "../protocol/connection";
import type { Workspace, Worktree } from "../protocol/generated";
import { hostOf } from "../protocol/hosts";

/** The most recently used first. */
const [workspaces, setWorkspaces] = createSignal<Workspace[]>([]);

const [worktrees, setWorktrees] = createSignal<Worktree[]>([]);
/** The worktree that was last read as a workspace. */
const [visited, setVisited] = createSignal<Workspace>();

export { workspaces, worktrees };

export const worktreeOf = (id: string | undefined) => worktrees().find(({ workspace }) => workspace === id);

/** The workspace that a worktree belongs to. Any other is its own. */
export const homeOf = <Id extends string | undefined>(id: Id) => worktreeOf(id)?.parent ?? id;

export function findWorkspace(id: string | undefined): Workspace | undefined {
  const [home, worktree] = [workspaces().find((one) => one.id === homeOf(id)), worktreeOf(id)];
  if (!home || !worktree) return home;
  // Until it has been read, it is taken to be like its parent.
  return visited()?.id === id ? visited() : { ...home, id: worktree.workspace, cwd: worktree.cwd, worktree };
}

export async function loadWorkspaces(): Promise<Workspace[]> {
  const [listed, made] = await Promise.all([insist("workspace.list", {}), insist("worktree.list", {})]);
  return batch(() => {
    // They never change, and their rows keep the focus.
    setWorktrees(made.worktrees.map((one) => worktreeOf(one.workspace) ?? one));
    return setWorkspaces(listed.workspaces);
  });
}

export function learnWorkspace(fresh: Workspace) {
  if (fresh.worktree) setVisited(fresh);
  setWorkspaces((all) => all.map((one) => (one.id === fresh.id ? fresh : one)));
}

export const readWorkspace = (workspace: string) => call("workspace.read", { workspace }).then(learnWorkspace);

export const folderName = (path: string) => path.split("/").findLast(Boolean) ?? path;

/** With its host, which tells it from a namesake. A cluster workspace has its host's name. */
export const nameOf = ({ id, name }: { id: string; name: string }) =>
  hostOf(id) ? t(name === hostOf(id) ? "hosts.remote" : "hosts.on", { name, host: hostOf(id) }) : name;

/** The same for a workspace, or for a folder that is none. */
export const placeOf = (place: { workspace: string; cwd: string }) =>
  nameOf(findWorkspace(homeOf(place.workspace)) ?? { id: place.workspace, name: folderName(place.cwd) });
