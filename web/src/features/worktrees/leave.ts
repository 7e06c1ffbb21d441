import type { Worktree } from "../../protocol/generated";
import { rehome } from "../../state/navigation";
import { dropPane } from "../../state/panes";
import { tabs } from "../../state/tabs";
import { loadWorkspaces } from "../../state/workspaces";
import { keepUnsaved } from "../editor/unsaved";

/** After a removal: its files and terminals are gone, and its sessions are the parent's. */
export async function leaveWorktree({ workspace, parent }: Worktree) {
  for (const { id, kind } of tabs().filter((tab) => tab.workspace === workspace)) {
    if (!kind) {
      rehome(id, parent);
      continue;
    }
    dropPane(id);
    keepUnsaved(id, undefined);
  }
  await loadWorkspaces();
}
