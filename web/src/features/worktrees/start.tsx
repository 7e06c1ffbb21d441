import { createSignal } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import { chat, closeTab, isUnused, sessionId, showSession } from "../../state/navigation";
import { closeOverlay, openOverlay } from "../../state/overlay";
import { draftFor } from "../../state/session/draft";
import { findTab, keepTab, moveTab } from "../../state/tabs";
import { loadWorkspaces } from "../../state/workspaces";
import { Confirm } from "../../ui/Ask";
import { dismiss, toast } from "../../ui/toast";
import { SetupField } from "./SetupField";

export const proposedSetup = async (workspace: string) =>
  (await call("workspace.settings", { workspace })).settings.worktreeSetup?.trim() ?? "";

/** What has been typed for a session that has not begun is meant for the one that takes its place. */
export function unsentDraft(workspace: string) {
  const view = chat()?.session()?.view;
  return view?.workspace === workspace && view.items.length === 0 ? chat()?.draft() : undefined;
}

let making = false;

async function create(workspace: string, setup: string) {
  if (making) return;
  making = true;
  const [before, draft, progress] = [sessionId(), unsentDraft(workspace), toast(t("worktrees.making"))];
  try {
    const { worktrees } = await call("worktree.create", { workspace, setup: setup || undefined });
    await loadWorkspaces();
    for (const { session, workspace } of worktrees) {
      if (draft) draftFor(session).putBack(draft.take());
      keepTab({ id: session, workspace, title: "" });
      showSession(session);
      const replaced = draft && findTab(before ?? "");
      if (!replaced || !isUnused(replaced)) continue;
      moveTab(session, replaced.id);
      closeTab(replaced.id);
    }
  } finally {
    making = false;
    dismiss(progress);
  }
}

/** A command from the repository never runs before the user has seen it. */
export async function startInWorktree(workspace: string) {
  const setup = await proposedSetup(workspace);
  if (!setup) return create(workspace, "");
  openOverlay(() => <Start workspace={workspace} setup={setup} />);
}

function Start(props: { workspace: string; setup: string }) {
  const [setup, setSetup] = createSignal(props.setup);
  return (
    <Confirm
      title={t("worktrees.start")}
      text={t("worktrees.startHint")}
      verb={t("worktrees.create")}
      act={() => create(props.workspace, setup().trim())}
      onClose={closeOverlay}
    >
      <SetupField value={setup()} onInput={setSetup} hint={t("worktrees.setup.review")} />
    </Confirm>
  );
}
