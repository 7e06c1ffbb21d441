import { ErrorBoundary, lazy, Show, Suspense } from "solid-js";
import { host } from "../../host";
import { t } from "../../i18n";
import { explain } from "../../protocol/problem";
import type { SessionStore } from "../../state/session/store";
import { worktreeOf } from "../../state/workspaces";
import { Button } from "../../ui/Button";
import "./transcript.css";

const Conversation = lazy(() => import("./Conversation"));
const Offer = lazy(() => import("../worktrees/Offer"));

/** The scrolling area above the composer. An empty session needs nothing but this file. */
export function Transcript(props: { session: SessionStore; greets: boolean }) {
  // Beside the session's snapshot, which is then drawn as it comes. A failure shows when that is tried.
  Conversation.preload().catch(() => {});

  const empty = () => {
    const { items, state, queue, dialogs } = props.session.view;
    return state === "idle" && items.length + queue.length + dialogs.length === 0;
  };
  const busy = () => props.session.view.state === "running";

  return (
    <div class="transcript" role="log" aria-label={t("transcript.name")} aria-busy={busy()}>
      <ErrorBoundary fallback={(problem) => <Failed problem={problem} />}>
        <Show when={props.session.loaded() && (props.greets || !empty())} fallback={<Loading />}>
          <Show when={!empty() && props.session} keyed fallback={<Empty workspace={props.session.view.workspace} />}>
            {(session) => (
              <Suspense fallback={<Loading />}>
                <Show when={session.reader.visit()} keyed>
                  {(visit) => <Conversation session={session} visit={visit} />}
                </Show>
              </Suspense>
            )}
          </Show>
        </Show>
      </ErrorBoundary>
    </div>
  );
}

function Loading() {
  return (
    <div class="transcript-blank" data-state="loading">
      <span class="spinner" role="img" aria-label={t("transcript.loading")} />
    </div>
  );
}

function Failed(props: { problem: unknown }) {
  return (
    <div class="transcript-blank" role="alert">
      <p>{t("transcript.failed", { reason: explain(props.problem) })}</p>
      <Button onClick={() => (host ?? location).reload()}>{t("transcript.reload")}</Button>
    </div>
  );
}

function Empty(props: { workspace: string }) {
  return (
    <div class="transcript-blank">
      <h2>{t("transcript.empty.title")}</h2>
      <p>{t("transcript.empty.text")}</p>
      <ul>
        <li>
          <kbd>/</kbd> {t("transcript.empty.commands")}
        </li>
        <li>
          <kbd>!</kbd> {t("transcript.empty.shell")}
        </li>
      </ul>
      <div class="transcript-offer">
        {/* The palette has the same, so a failed download needs no word. */}
        <ErrorBoundary fallback={<span />}>
          <Show when={!worktreeOf(props.workspace) && props.workspace} keyed>
            {(workspace) => <Offer workspace={workspace} />}
          </Show>
        </ErrorBoundary>
      </div>
    </div>
  );
}
