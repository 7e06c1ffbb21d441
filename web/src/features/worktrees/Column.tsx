import Check from "lucide-solid/icons/check";
import { createEffect, createMemo, createSignal, on, onCleanup, Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { FileChange, Worktree, WorktreeStatus } from "../../protocol/generated";
import { explain } from "../../protocol/problem";
import { hub, liveSession, needsUser } from "../../state/hub";
import { showSession } from "../../state/navigation";
import { StateMark } from "../../state/SessionLink";
import { Button } from "../../ui/Button";
import { formatCost, formatTokens } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { oneAtATime } from "../../ui/oneAtATime";
import { DiffView } from "../diff/DiffView";
import { Markdown } from "../markdown/Markdown";
import { lookedAt } from "../notices/presence";

/** The hub tells of no single step of a run, so a running one is asked this often. */
const RUNNING_EVERY_MS = 1500;

/** What one model has made of the prompt. */
export function Column(props: { worktree: Worktree; onKeep: () => void }) {
  const { workspace, session, model, branch } = props.worktree;
  const name = model ? `${model.provider}/${model.id}` : branch;
  const [known, setKnown] = createSignal<WorktreeStatus & { files: FileChange[] }>();
  const [failure, setFailure] = createSignal<string>();

  async function read() {
    const [status, { files }] = await Promise.all([
      call("worktree.status", { workspace }),
      call("diff.list", { workspace, source: { type: "worktree" } }),
    ]);
    setKnown({ ...status, files });
    setFailure();
  }
  const reload = oneAtATime(() => read().catch((problem) => setFailure(explain(problem))));
  const live = createMemo(() => liveSession(session)?.state);
  const state = () => live() ?? known()?.state;
  const busy = () => state() === "running" || state() === "waiting";
  createEffect(on([live, () => hub.workspaceRevision], reload));
  const timer = setInterval(() => state() === "running" && !document.hidden && reload(), RUNNING_EVERY_MS);
  onCleanup(() => clearInterval(timer));

  const isRead = createMemo(() => lookedAt() && state() === "idle");
  // Nobody asked for this, so a failure only leaves the mark.
  createEffect(() => isRead() && call("session.mark", { session, unread: false }).catch(() => {}));

  const text = createMemo(() => known()?.text);
  function tokens() {
    const { input = 0, cacheRead = 0, cacheWrite = 0, output = 0 } = known()?.usage ?? {};
    return t("transcript.tokens", {
      input: formatTokens(input + cacheRead + cacheWrite),
      output: formatTokens(output),
    });
  }
  function doing() {
    const now = state();
    return now && t(now === "idle" ? "compare.idle" : `state.${now}`);
  }

  return (
    <section class="compare-column" aria-label={name}>
      <header>
        <strong class="truncate" title={name}>
          {model?.id ?? branch} <span>{model?.provider}</span>
        </strong>
        <strong>{known() && formatCost(known()?.usage.cost ?? 0)}</strong>
        <p role="status">
          <span aria-hidden="true">{state() === "idle" ? <Check /> : <StateMark state={state()} />}</span>
          {doing()}
        </p>
        <p>{known() && tokens()}</p>
      </header>
      <Show when={failure()}>
        {(text) => (
          <Notice level="error" text={text()}>
            <Button onClick={reload}>{t("common.retry")}</Button>
          </Notice>
        )}
      </Show>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it */}
      <article class="compare-answer" tabindex="0" aria-label={t("compare.answer", { model: name })}>
        <Show when={text()} fallback={<small>{t(known() ? "compare.noAnswer" : "common.loading")}</small>}>
          {(text) => <Markdown text={text()} />}
        </Show>
      </article>
      <div class="compare-diff">
        <Show when={known()?.files.length} fallback={<small>{known() && t("compare.noChanges")}</small>}>
          <DiffView workspace={workspace} files={known()?.files ?? []} />
        </Show>
      </div>
      <footer>
        <Button variant={needsUser(state()) ? "primary" : "ghost"} onClick={() => showSession(session)}>
          {t("compare.session")}
        </Button>
        <Button disabled={!known() || busy()} onClick={props.onKeep}>
          {t("compare.keep")}
        </Button>
      </footer>
    </section>
  );
}
