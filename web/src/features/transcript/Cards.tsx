import CircleExclamationPoint from "lucide-solid/icons/circle-exclamation-point";
import MessageCircleQuestionMark from "lucide-solid/icons/message-circle-question-mark";
import SquareTerminal from "lucide-solid/icons/square-terminal";
import { createSignal, For, lazy, Match, Show, Suspense, Switch } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { Dialog, Snapshot } from "../../protocol/generated";
import { type ActionName, perform } from "../../state/actions";
import { sessionId, showSession } from "../../state/navigation";
import { canSkip } from "../../state/session/chat";
import { Button } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { Lazy } from "../../ui/Lazy";
import { toastProblem } from "../../ui/toast";
import { GoOnWithout } from "../resources/broken";
import { useShared } from "./context";
import "./cards.css";

const Countdown = lazy(() => import("../extension-ui/Countdown"));
const Pane = lazy(() => import("../extension-ui/Pane"));

/** Sends one answer at a time, so that a double click is not an error. */
export function createSender() {
  let sending = false;
  return async (send: () => Promise<unknown>) => {
    if (sending) return;
    sending = true;
    await send().catch(toastProblem);
    sending = false;
  };
}

export function DialogCard(props: { view: Snapshot; dialog: Dialog }) {
  const { view } = props;
  const send = createSender();
  const [text, setText] = createSignal(props.dialog.kind === "editor" ? props.dialog.text : "");
  const answer = (value: string | boolean | null) =>
    send(() => call("dialog.answer", { session: view.id, dialog: props.dialog.id, value }));
  const title = () => props.dialog.title || t("transcript.dialog.from");
  const is = (kind: Dialog["kind"]) => props.dialog.kind === kind;

  return (
    <Card tone="ask" icon={MessageCircleQuestionMark} title={title()}>
      <form
        class="card-form"
        onSubmit={(event) => {
          event.preventDefault();
          void answer(text());
        }}
      >
        <Switch>
          <Match when={is("confirm")}>
            <p>{props.dialog.text}</p>
          </Match>
          <Match when={is("select")}>
            <div class="card-options">
              <For each={props.dialog.options}>
                {(option) => <Button onClick={() => answer(option)}>{option}</Button>}
              </For>
            </div>
          </Match>
          <Match when={is("input")}>
            <input
              class="field"
              aria-label={title()}
              placeholder={props.dialog.text}
              onInput={(event) => setText(event.currentTarget.value)}
            />
          </Match>
          <Match when={is("editor")}>
            <textarea
              class="field"
              rows={6}
              aria-label={title()}
              value={props.dialog.text}
              onInput={(event) => setText(event.currentTarget.value)}
            />
          </Match>
        </Switch>
        <Lazy>
          <Suspense>
            <Show when={is("custom")}>
              <Pane view={view} dialog={props.dialog.id} />
            </Show>
            <Show when={props.dialog.until}>{(until) => <Countdown until={until()} />}</Show>
          </Suspense>
        </Lazy>
        <div class="card-actions">
          <Show when={is("confirm")}>
            <Button variant="primary" onClick={() => answer(true)}>
              {t("transcript.dialog.yes")}
            </Button>
            <Button onClick={() => answer(false)}>{t("transcript.dialog.no")}</Button>
          </Show>
          <Show when={is("input") || is("editor")}>
            <Button variant="primary" type="submit">
              {t("transcript.dialog.submit")}
            </Button>
          </Show>
          <Button variant="ghost" onClick={() => answer(null)}>
            {t("transcript.dialog.cancel")}
          </Button>
        </div>
      </form>
    </Card>
  );
}

export function HeldCard(props: { view: Snapshot }) {
  const { view } = props;
  const send = createSender();
  const resolve = (method: "session.retry" | "session.skip") => send(() => call(method, { session: view.id }));
  // Trying again would only be held again.
  const spent = () => view.problem?.code === "spent" && view.usage.cost >= (view.spendingLimit ?? Infinity);
  const refused = () => /^40[13]\b/.test(view.problem?.message ?? "");
  // Actions are about the session that shows, and the Inbox has the cards of others.
  const shows = () => view.id === sessionId();
  function open(action: ActionName, argument?: string) {
    if (!shows()) showSession(view.id);
    perform(action, argument);
  }
  return (
    <Card tone="problem" icon={CircleExclamationPoint} title={t("transcript.held")}>
      <p>{view.problem?.message}</p>
      <p>{view.problem?.hint}</p>
      <div class="card-actions">
        <Show when={shows()}>
          <GoOnWithout failure={view.problem?.message} onGone={() => resolve("session.retry")} />
        </Show>
        <Show when={refused()}>
          <Button variant="primary" onClick={() => open("login", view.model?.provider)}>
            {t("transcript.renew")}
          </Button>
        </Show>
        <Show
          when={!spent()}
          fallback={
            <Button variant="primary" onClick={() => open("limit")}>
              {t("limit.raise")}
            </Button>
          }
        >
          <Button variant={refused() ? undefined : "primary"} onClick={() => resolve("session.retry")}>
            {t("transcript.retry")}
          </Button>
          <Show
            when={!view.folderGone}
            fallback={<Button onClick={() => open("relocate")}>{t("action.relocate")}</Button>}
          >
            <Button class="retry-with" onClick={() => open("retryWith")}>
              {t("action.retryWith")}
            </Button>
          </Show>
        </Show>
        <Show when={canSkip(view)}>
          <Button onClick={() => resolve("session.skip")}>{t("transcript.skip")}</Button>
        </Show>
      </div>
    </Card>
  );
}

export function ElsewhereCard() {
  const { view } = useShared();
  const send = createSender();
  return (
    <Card tone="ask" icon={SquareTerminal} title={t("transcript.elsewhere")}>
      <p>{t("transcript.elsewhereHint")}</p>
      <Show when={view.queue.length > 0}>
        <div class="card-actions">
          <Button onClick={() => send(() => call("session.skip", { session: view.id }))}>
            {t("transcript.sendAnyway")}
          </Button>
        </div>
      </Show>
    </Card>
  );
}
