import Check from "lucide-solid/icons/check";
import X from "lucide-solid/icons/x";
import { createEffect, createSignal, For, on, onMount, Show } from "solid-js";
import { t } from "../../i18n";
import { literal } from "../../ui/literal";
import "../../i18n/later";
import { call } from "../../protocol/connection";
import type { Question, Task, TaskStep } from "../../protocol/generated";
import { explain } from "../../protocol/problem";
import { Button } from "../../ui/Button";
import { CopyButton } from "../../ui/CopyButton";
import { formatDuration } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { toastProblem } from "../../ui/toast";
import { linkAddress } from "../markdown/address";
import { followTask } from "./follow";
import "./tasks.css";

function Step(props: { step: TaskStep }) {
  return (
    <li data-failed={props.step.failure ? "" : undefined}>
      <Show when={props.step.failure || props.step.milliseconds !== undefined}>
        {props.step.failure ? <X /> : <Check />}
      </Show>
      <div>
        <p>{props.step.text}</p>
        <Show when={props.step.failure}>{(why) => <p class="task-failure">{why()}</p>}</Show>
        <Show when={props.step.code}>
          {(code) => (
            <div class="task-offer">
              <code>{code()}</code>
              <CopyButton label={t("tasks.copyCode")} text={code} />
            </div>
          )}
        </Show>
        <Show when={linkAddress(props.step.url ?? "")}>
          {(url) => (
            <div class="task-offer">
              <a href={url().href} target="_blank" rel="noopener noreferrer">
                {t("tasks.open", { host: url().host })}
              </a>
              <CopyButton label={t("tasks.copyLink")} text={() => url().href} />
            </div>
          )}
        </Show>
      </div>
      <Show when={props.step.milliseconds !== undefined}>
        <small>{formatDuration(props.step.milliseconds ?? 0)}</small>
      </Show>
    </li>
  );
}

function Asked(props: { task: string; question: Question }) {
  let form!: HTMLFormElement;
  const [typed, setTyped] = createSignal("");
  const answer = (value: string) =>
    call("task.answer", { id: props.task, question: props.question.id, value }).catch(toastProblem);
  onMount(() => form.querySelector("input")?.focus());

  function submit(event: Event) {
    event.preventDefault();
    void answer(typed().trim());
  }

  return (
    <form ref={form} class="task-question" aria-label={props.question.text} onSubmit={submit}>
      <p>{props.question.text}</p>
      <Show
        when={!props.question.choices}
        fallback={
          <For each={props.question.choices}>
            {({ id, label }) => <Button onClick={() => answer(id)}>{label}</Button>}
          </For>
        }
      >
        <input
          class="field"
          type={props.question.secret ? "password" : "text"}
          {...literal}
          aria-label={props.question.text}
          placeholder={props.question.placeholder}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <Button type="submit" variant="primary">
          {t("tasks.answer")}
        </Button>
      </Show>
    </form>
  );
}

type Props = {
  id: string;
  /** Called once, whether it is done, has failed or was cancelled. */
  onEnd?: (task: Task) => void;
};

function Followed(props: Props) {
  let list!: HTMLUListElement;
  const task = followTask(props.id);
  const state = () => task().state;
  createEffect(on(state, (state) => state === "running" || props.onEnd?.(task())));
  createEffect(() => task().revision && list.scrollTo(0, list.scrollHeight));
  return (
    <div class="task">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <ul ref={list} aria-label={t("tasks.steps")} aria-live="polite" tabindex="0">
        <For each={task().steps}>{(step) => <Step step={step} />}</For>
      </ul>
      <Show when={task().question?.id} keyed>
        {(_) => <Show when={task().question}>{(question) => <Asked task={props.id} question={question()} />}</Show>}
      </Show>
      <Show when={task().problem}>{(problem) => <Notice level="error" text={explain(problem())} />}</Show>
      <Show when={state() === "cancelled"}>
        <p role="status">{t("tasks.cancelled")}</p>
      </Show>
      <Show when={state() === "running"}>
        <div class="task-state">
          <Show when={!task().question}>
            <span class="spinner" />
            {t("tasks.working")}
          </Show>
          <Button onClick={() => call("task.cancel", { id: props.id }).catch(toastProblem)}>
            {t("common.cancel")}
          </Button>
        </div>
      </Show>
    </div>
  );
}

/** A task's steps, its question, why it failed, and the way to cancel it. The task goes on when the view goes. */
export function TaskView(props: Props) {
  return (
    <Show when={props.id} keyed>
      {(id) => <Followed id={id} onEnd={props.onEnd} />}
    </Show>
  );
}
