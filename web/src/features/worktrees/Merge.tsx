import { createSignal, Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { Worktree } from "../../protocol/generated";
import { asProblem, explain } from "../../protocol/problem";
import { openChanges } from "../../state/changes";
import { newSession, sessionId, showSession, workspaceId } from "../../state/navigation";
import { draftFor } from "../../state/session/draft";
import { tabsIn } from "../../state/tabs";
import { Confirm } from "../../ui/Ask";
import { Button } from "../../ui/Button";
import { createLoad, Loaded } from "../../ui/Loaded";
import { touch } from "../../ui/media";
import { Notice } from "../../ui/Notice";
import { Discard, Names } from "./Discard";

type Props = {
  worktree: Worktree;
  /** Those that it was compared with. They are offered for removal too. */
  others?: Worktree[];
  onClose: () => void;
  onRemoved?: () => void;
};

/** Merges a worktree into its parent's branch, and then offers to remove it. */
export function Merge(props: Props) {
  const { worktree, others = [] } = props;
  const { workspace, parent, branch } = worktree;
  const status = createLoad(() => call("worktree.status", { workspace }));
  const target = () => status.value()?.target ?? "";
  const isEmpty = () => {
    const unsaved = status.value()?.unsaved;
    return unsaved?.unmerged.length === 0 && unsaved.uncommitted.length === 0;
  };
  const [message, setMessage] = createSignal("");
  const [conflicts, setConflicts] = createSignal<string[]>([]);
  const [inTheWay, setInTheWay] = createSignal<string>();
  const [merged, setMerged] = createSignal(false);

  async function merge() {
    setConflicts([]);
    setInTheWay();
    const merging = call("worktree.merge", { workspace, message: message().trim() || undefined });
    try {
      // One that fails may have committed.
      const { conflicts } = await merging.finally(status.reload);
      setConflicts(conflicts);
      setMerged(conflicts.length === 0);
    } catch (problem) {
      // Other refusals have the same code, so only the hint tells this one.
      if (!asProblem(problem).hint?.includes("Working tree")) throw problem;
      setInTheWay(explain(problem));
    }
    return "stay";
  }

  /** The panes are those of the session that shows, so that must be one of the project's own. */
  function showProject() {
    const tab = tabsIn(parent).findLast((one) => one.workspace === parent);
    if (tab) showSession(tab.id);
    else newSession(parent);
    openChanges(parent, { type: "working" });
  }

  function askPi() {
    const session = (workspaceId() === workspace && sessionId()) || worktree.session;
    const text = t("worktrees.request", { target: target(), files: conflicts().join(t("common.comma")) });
    draftFor(session).putBack({ text, attachments: [] });
    showSession(session);
    if (!touch()) document.getElementById("message")?.focus();
  }

  const removal = () => (
    <Discard
      worktrees={[...others, worktree]}
      title={t(others.length > 0 ? "worktrees.mergedOthers" : "worktrees.merged", { target: target() })}
      onClose={props.onClose}
      onDone={props.onRemoved}
    />
  );

  return (
    <Show when={!merged()} fallback={removal()}>
      <Confirm
        title={t("worktrees.merge")}
        disabled={isEmpty()}
        verb={t("worktrees.mergeNow")}
        act={merge}
        onClose={props.onClose}
      >
        <Loaded load={status}>
          {(known) => (
            <Show when={target()} fallback={<Notice level="warning" text={t("worktrees.detached")} />}>
              <p class="form-hint">{t("worktrees.mergeHint", { branch, target: target() })}</p>
              <div class="worktree-box">
                <Names label={t("worktrees.unmerged")} names={known().unsaved.unmerged} />
                <Names label={t("worktrees.uncommitted")} names={known().unsaved.uncommitted} />
                <Show when={isEmpty()}>
                  <small>{t("worktrees.nothingToMerge", { target: target() })}</small>
                </Show>
              </div>
              <Show when={known().unsaved.uncommitted.length > 0}>
                <label class="worktree-field">
                  {t("worktrees.message")}
                  <input
                    class="field"
                    type="text"
                    placeholder={t("worktrees.messageHint")}
                    onInput={(event) => setMessage(event.currentTarget.value)}
                  />
                </label>
              </Show>
              <Show when={conflicts().length > 0}>
                <Notice
                  level="error"
                  title={t("worktrees.conflicts")}
                  text={[t("worktrees.conflictsHint", { target: target() }), ...conflicts()].join("\n")}
                >
                  <Button onClick={askPi}>{t("worktrees.askPi")}</Button>
                </Notice>
              </Show>
              <Show when={inTheWay()}>
                {(text) => (
                  <Notice level="error" text={text()}>
                    <Button onClick={showProject}>{t("worktrees.showProject")}</Button>
                  </Notice>
                )}
              </Show>
            </Show>
          )}
        </Loaded>
      </Confirm>
    </Show>
  );
}
