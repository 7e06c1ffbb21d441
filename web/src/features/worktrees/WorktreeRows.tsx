import FolderGit from "lucide-solid/icons/folder-git-2";
import Trash from "lucide-solid/icons/trash";
import { For, Show } from "solid-js";
import { t } from "../../i18n";
import type { Worktree } from "../../protocol/generated";
import { closeOverlay, openLoaded } from "../../state/overlay";
import { SessionLink } from "../../state/SessionLink";
import { folderName } from "../../state/workspaces";
import { Button } from "../../ui/Button";
import "../../i18n/later";

export function Branch(props: { worktree: Worktree }) {
  return (
    <small class="history-branch" title={t("worktrees.on", { branch: props.worktree.branch })}>
      <FolderGit />
      <span class="truncate">{folderName(props.worktree.branch)}</span>
    </small>
  );
}

/** Worktrees that no listed session leads to, so that none is out of reach. */
export function WorktreeRows(props: { worktrees: Worktree[] }) {
  return (
    <Show when={props.worktrees.length > 0}>
      <ul aria-label={t("worktrees.title")}>
        <For each={props.worktrees}>
          {(worktree) => (
            <li class="history-row">
              <SessionLink id={worktree.session} title={t("worktrees.on", { branch: worktree.branch })}>
                <span class="truncate">{t("worktrees.bar")}</span> <Branch worktree={worktree} />
              </SessionLink>
              <Button
                size="small"
                icon={Trash}
                label={t("worktrees.discardIt", { branch: worktree.branch })}
                onClick={() =>
                  openLoaded(import("./Discard"), (views) => (
                    <views.Discard worktrees={[worktree]} onClose={closeOverlay} />
                  ))
                }
              />
            </li>
          )}
        </For>
      </ul>
    </Show>
  );
}
