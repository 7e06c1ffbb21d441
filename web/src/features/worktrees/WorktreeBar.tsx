import Columns3 from "lucide-solid/icons/columns-3";
import FileDiff from "lucide-solid/icons/file-diff";
import FolderGit from "lucide-solid/icons/folder-git-2";
import GitMerge from "lucide-solid/icons/git-merge";
import Trash from "lucide-solid/icons/trash";
import { type Component, Show } from "solid-js";
import { t } from "../../i18n";
import type { Worktree } from "../../protocol/generated";
import { canPerform, perform } from "../../state/actions";
import { openChanges } from "../../state/changes";
import { Button } from "../../ui/Button";
import { narrow } from "../../ui/media";
import "../../i18n/later";
import "./bar.css";

/** On a phone the icon must do. */
function Tool(props: { icon: Component; name: string; run: () => void }) {
  return (
    <Button variant="ghost" icon={props.icon} label={narrow() ? props.name : undefined} onClick={() => props.run()}>
      {narrow() ? undefined : props.name}
    </Button>
  );
}

/** Says that the chat, the files and the terminals are a worktree's. */
export default function WorktreeBar(props: { worktree: Worktree }) {
  const showChanges = () => openChanges(props.worktree.workspace, { type: "worktree" });
  return (
    <section class="worktree-bar" aria-label={t("worktrees.bar")}>
      <FolderGit />
      <code class="truncate" title={props.worktree.cwd}>
        {props.worktree.branch}
      </code>
      <Show when={canPerform("comparison")}>
        <Tool icon={Columns3} name={t("compare.open")} run={() => perform("comparison")} />
      </Show>
      <Tool icon={FileDiff} name={t("worktrees.changes")} run={showChanges} />
      <Tool icon={Trash} name={t("worktrees.discard")} run={() => perform("discardWorktree")} />
      <Button icon={GitMerge} onClick={() => perform("mergeWorktree")}>
        {t("worktrees.merge")}
      </Button>
    </section>
  );
}
