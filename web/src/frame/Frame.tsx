import { createEffect, createMemo, lazy, on, onCleanup, onMount, Show } from "solid-js";
import { watchUnread } from "../features/history/marks";
import { watchHosts } from "../features/hosts/watch";
import { noticeCount, watchNotices } from "../features/notices/watch";
import { Standing } from "../features/offline/Standing";
import { Problems } from "../features/recovery/Problems";
import { host } from "../host";
import { t } from "../i18n";
import { perform } from "../state/actions";
import { createReachable, findHost, shownHost } from "../state/hosts";
import { hub, revision } from "../state/hub";
import { drawerOpen, setDrawerOpen, sidebarShown } from "../state/layout";
import { chat, workspace, workspaceId } from "../state/navigation";
import { closeOverlay, overlay } from "../state/overlay";
import { setPaneActive } from "../state/panes";
import { watchPreferences } from "../state/preferences";
import { chatCovered, matchTerminals, pane } from "../state/strip";
import { loadWorkspaces, readWorkspace, worktreeOf } from "../state/workspaces";
import { Blank } from "../ui/Blank";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Lazy } from "../ui/Lazy";
import { narrow } from "../ui/media";
import { toastProblem } from "../ui/toast";
import { ChatView } from "./ChatView";
import { Sidebar } from "./Sidebar";
import { onShortcut } from "./shortcuts";
import { TabStrip } from "./TabStrip";
import "./actions";
import "./frame.css";

const Pane = lazy(() => import("./Pane"));
const HostLine = lazy(() => import("../features/hosts/HostLine"));
const WorktreeBar = lazy(() => import("../features/worktrees/WorktreeBar"));

const worktree = () => worktreeOf(workspaceId());

function Welcome() {
  onMount(() => perform("folder"));
  return (
    <Blank title={t("frame.welcome")} text={t("frame.welcomeHint")}>
      <Button variant="primary" onClick={() => perform("folder")}>
        {t("action.folder")}
      </Button>
    </Blank>
  );
}

/** A run, or an editor in another window, may have changed what the project claims. */
function watchWorkspace() {
  const reachable = createReachable();
  function read() {
    const id = workspace()?.id;
    // Nobody asked for this, so a failure leaves what is known as it is.
    if (id && reachable()) readWorkspace(id).catch(() => {});
  }
  const ended = createMemo(() =>
    hub.sessions
      .filter(({ workspace, state }) => workspace === workspaceId() && (state === "idle" || state === "held"))
      .reduce((latest, { updatedAt }) => Math.max(latest, updatedAt), 0),
  );
  createEffect(on(ended, read, { defer: true }));
  // No list has what a worktree is as a workspace.
  createEffect(on([worktree, revision], ([shown]) => shown && read()));
  addEventListener("focus", read);
  onCleanup(() => removeEventListener("focus", read));
}

function watchTerminals() {
  const reachable = createReachable();
  const open = createMemo(() => reachable() && workspace()?.id);
  // After a failure the tabs stay as they are, and each terminal shows its own.
  createEffect(on([open, () => hub.workspaceRevision], ([id]) => id && matchTerminals(id).catch(() => {})));
}

export function Frame() {
  addEventListener("keydown", onShortcut);
  onCleanup(() => removeEventListener("keydown", onShortcut));
  createEffect(on([workspaceId, revision], () => loadWorkspaces().catch(toastProblem)));
  // On a phone, Back from what covers the chat leads there, and not out of the app.
  createEffect(
    () => !host && narrow() && chatCovered() && !history.state?.pane && history.pushState({ pane: true }, ""),
  );
  watchWorkspace();
  watchTerminals();
  watchHosts();
  watchPreferences();
  watchUnread();
  watchNotices();
  // Signing out ends the frame, and the dialog must not be back at the next sign-in.
  onCleanup(closeOverlay);

  const title = createMemo(() => chat()?.session()?.view.extensionUi.title ?? chat()?.session()?.view.title);
  createEffect(() => {
    const waiting = noticeCount();
    const name = title() ? `${title()} · ${t("frame.name")}` : t("frame.name");
    document.title = waiting > 0 ? `(${waiting}) ${name}` : name;
  });

  return (
    <div class="frame">
      <Show when={!host && !narrow() && sidebarShown()}>
        <Sidebar />
      </Show>
      <Show when={narrow() && drawerOpen()}>
        <Dialog label={t("frame.sidebar")} variant="drawer" onClose={() => setDrawerOpen(false)}>
          <Sidebar />
        </Dialog>
      </Show>
      <div class="frame-pane">
        <TabStrip />
        <main>
          <h1 class="visually-hidden">{t("frame.name")}</h1>
          <h2 class="visually-hidden">{title() || t("frame.untitled")}</h2>
          <Standing />
          <Show when={findHost(shownHost())}>
            {(shown) => (
              <Lazy>
                <HostLine host={shown()} />
              </Lazy>
            )}
          </Show>
          <Show when={worktree()}>
            {(shown) => (
              <div class="frame-worktree">
                <Lazy>
                  <WorktreeBar worktree={shown()} />
                </Lazy>
              </div>
            )}
          </Show>
          <Problems />
          <div class="frame-split">
            <Show when={!chatCovered()}>
              <div class="chat" onFocusIn={() => setPaneActive(false)} onPointerDown={() => setPaneActive(false)}>
                <Show when={chat()} keyed fallback={<Welcome />}>
                  {(shown) => <ChatView chat={shown} />}
                </Show>
              </div>
            </Show>
            <Show when={pane()?.id} keyed>
              {(id) => (
                <Lazy>
                  <Pane id={id} />
                </Lazy>
              )}
            </Show>
          </div>
        </main>
      </div>
      <Show when={overlay()} keyed>
        {(View) => <View />}
      </Show>
    </div>
  );
}
