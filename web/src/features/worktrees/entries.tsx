import Columns3 from "lucide-solid/icons/columns-3";
import FolderX from "lucide-solid/icons/folder-x";
import GitMerge from "lucide-solid/icons/git-merge";
import { t } from "../../i18n";
import { closeOverlay, openOverlay } from "../../state/overlay";
import { worktreeOf } from "../../state/workspaces";
import type { Entry } from "../../ui/Menu";
import { Compare } from "./Compare";
import { Discard } from "./Discard";
import { Merge } from "./Merge";

/** For the menu of a session that is in a worktree. */
export function worktreeEntries(workspace: string): (Entry | false)[] {
  const worktree = worktreeOf(workspace);
  if (!worktree) return [];
  const { group } = worktree;
  return [
    {
      label: t("action.mergeWorktree"),
      icon: GitMerge,
      apart: true,
      pick: () => openOverlay(() => <Merge worktree={worktree} onClose={closeOverlay} />),
    },
    group !== null && {
      label: t("action.comparison"),
      icon: Columns3,
      pick: () => openOverlay(() => <Compare group={group} />),
    },
    {
      label: t("action.discardWorktree"),
      icon: FolderX,
      danger: true,
      pick: () => openOverlay(() => <Discard worktrees={[worktree]} onClose={closeOverlay} />),
    },
  ];
}
