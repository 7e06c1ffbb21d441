import Brain from "lucide-solid/icons/brain";
import CircleExclamationPoint from "lucide-solid/icons/circle-exclamation-point";
import CircleStop from "lucide-solid/icons/circle-stop";
import GitBranch from "lucide-solid/icons/git-branch";
import Layers from "lucide-solid/icons/layers";
import Puzzle from "lucide-solid/icons/puzzle";
import Shrink from "lucide-solid/icons/shrink";
import { type Component, createMemo, For, lazy, Match, Show, Suspense, Switch } from "solid-js";
import { t } from "../../i18n";
import type { Item } from "../../protocol/generated";
import { CopyButton } from "../../ui/CopyButton";
import { formatCost, formatTokens } from "../../ui/format";
import { Lazy } from "../../ui/Lazy";
import { Spinner } from "../../ui/Spinner";
import { Surroundings } from "../markdown/fileLink";
import { Markdown } from "../markdown/Markdown";
import { ReadAloud } from "../voice/ReadAloud";
import { AnswerFiles } from "./AnswerFiles";
import { useBase, useShared } from "./context";
import { describeRun } from "./describe";
import { Images } from "./Images";
import { Line } from "./Line";
import { MessageActions, Siblings } from "./MessageActions";
import { type Answer, answerText, type Row, sumAnswer, wasRetried } from "./rows";
import { Changes, Duration, isOpen, ToolCall } from "./ToolCall";
import { UserMessage } from "./UserMessage";

const Artifact = lazy(() => import("./Artifact"));

export function RowView(props: { row: Row; found: boolean }) {
  const first = createMemo(() => props.row.items[0]);
  return (
    <div class="row" data-row={props.row.key} data-kind={first().kind} data-found={props.found || undefined}>
      <Show when={first().kind === "tool"} fallback={<ItemView item={first()} />}>
        <Run items={props.row.items} />
      </Show>
      <For each={props.row.items.filter((item) => item.siblings && item.kind !== "user")}>
        {(item) => <Siblings item={item} />}
      </For>
      <Show when={props.row.answer}>{(answer) => <Total answer={answer()} />}</Show>
      <Show when={props.row.answer}>{(answer) => <AnswerFiles answer={answer()} />}</Show>
    </div>
  );
}

function ItemView(props: { item: Item }) {
  const is = (kind: Item["kind"]) => props.item.kind === kind;
  const running = () => props.item.status === "running";
  return (
    <Switch fallback={<ToolCall item={props.item} />}>
      <Match when={is("user")}>
        <Sent item={props.item} />
      </Match>
      <Match when={is("assistant")}>
        <Prose item={props.item} />
      </Match>
      <Match when={is("thinking")}>
        <Folded
          item={props.item}
          icon={running() ? Spinner : Brain}
          verb={t(running() ? "transcript.thinking" : "transcript.thought")}
          subject={glimpse(props.item.text, running())}
        />
      </Match>
      <Match when={is("compaction")}>
        <Folded
          item={props.item}
          icon={props.item.name === "branch" ? GitBranch : Shrink}
          verb={t(props.item.name === "branch" ? "transcript.branch" : "transcript.compacted")}
        />
      </Match>
      <Match when={is("custom")}>
        <div class="custom">
          <p class="custom-name">
            <Puzzle /> {props.item.name}
          </p>
          <Prose item={props.item} />
        </div>
      </Match>
      <Match when={props.item.call?.type === "artifact" && props.item.status === "done"}>
        <Lazy>
          <Suspense>
            <Artifact item={props.item} />
          </Suspense>
        </Lazy>
      </Match>
      <Match when={is("notice")}>
        <Notice item={props.item} />
      </Match>
    </Switch>
  );
}

/** The first line of a finished thought; the newest sentence of one that streams. */
function glimpse(text: string, live: boolean): string {
  const pieces = (live ? text.slice(-400).split(/\n|(?<=[.?!])\s/) : text.slice(0, 400).split("\n"))
    .map((piece) => piece.replace(/[*`#]/g, "").trim())
    .filter(Boolean);
  return pieces.at(live ? -1 : 0) ?? "";
}

function Sent(props: { item: Item }) {
  return (
    <UserMessage
      id={props.item.id}
      text={props.item.text}
      time={props.item.time}
      actions={<MessageActions item={props.item} />}
    >
      <Images item={props.item} />
    </UserMessage>
  );
}

function Prose(props: { item: Item }) {
  return (
    <Surroundings.Provider value={useBase()}>
      <Markdown text={props.item.text} streaming={props.item.status === "running"} />
      <Images item={props.item} />
    </Surroundings.Provider>
  );
}

function Folded(props: { item: Item; icon: Component; verb: string; subject?: string }) {
  const { opened, toggle } = useShared();
  const open = () => !!opened[props.item.id];
  return (
    <div class="folded" data-item={props.item.id}>
      <Line
        icon={props.icon}
        verb={props.verb}
        subject={open() ? undefined : props.subject}
        open={open()}
        onToggle={(open) => toggle(props.item.id, open)}
      >
        <Show when={props.item.kind === "compaction" && props.item.usage?.cost}>{(cost) => formatCost(cost())}</Show>
      </Line>
      <Show when={open()}>
        <div class="folded-body">
          <Prose item={props.item} />
        </div>
      </Show>
    </div>
  );
}

const NOTICES = ["error", "stopped", "length", "interrupted"] as const;

function Notice(props: { item: Item }) {
  const { session, view } = useShared();
  const name = () => NOTICES.find((name) => name === props.item.name);
  const cause = () => (view.activity && "error" in view.activity ? view.activity.error : view.problem?.message);
  const saidBelow = () => props.item.text === cause() && view.items.at(-1) === props.item;
  const retried = createMemo(() => wasRetried(props.item, session.reader.page().items));
  const say = (cause: string) => (retried() ? t("transcript.notice.retried", { cause }) : cause);
  return (
    <Show when={!saidBelow()}>
      <div class="notice" data-name={name()} data-retried={retried() || undefined}>
        {name() === "stopped" ? <CircleStop /> : <CircleExclamationPoint />}
        <div>
          <Show when={name()}>{(name) => <p>{say(t(`transcript.notice.${name()}`))}</p>}</Show>
          <Show when={name() !== "stopped" && props.item.text}>
            <p class="notice-detail">{props.item.text}</p>
          </Show>
        </div>
      </div>
    </Show>
  );
}

/** Two calls say more as two lines than a summary would as one. */
const FOLD_FROM = 3;

function Run(props: { items: Item[] }) {
  const { view, opened, toggle, setOpened } = useShared();
  const calls = createMemo(() => props.items.filter((item) => item.kind === "tool"));
  const folds = () => calls().length >= FOLD_FROM;
  // Marked on any of its items, since an earlier page can give a run a new first item.
  const open = createMemo(() => props.items.some((item) => opened[`run:${item.id}`]));
  const latest = () => (view.state === "running" || view.state === "waiting" ? view.items.at(-1) : undefined);
  const shown = () =>
    props.items.filter(
      (item) => !folds() || open() || item.status === "running" || item === latest() || isOpen(item, opened),
    );
  const count = (status: Item["status"]) => calls().filter((item) => item.status === status && !item.unrun).length;

  function onToggle(open: boolean) {
    toggle(`run:${props.items[0]?.id}`, open);
    if (open) return;
    for (const { id } of props.items) for (const key of [id, `run:${id}`, `live:${id}`]) setOpened(key, undefined);
  }

  return (
    <>
      <Show when={folds()}>
        <Line icon={Layers} verb={describeRun(calls())} open={open()} onToggle={onToggle}>
          <For each={["failed", "denied"] as const}>
            {(status) => (
              <Show when={count(status)}>
                <span data-tone={status}>{t(`transcript.run.${status}`, { count: count(status) })}</span>{" "}
              </Show>
            )}
          </For>
          <Changes items={calls()} /> <Duration ms={calls().reduce((sum, item) => sum + (item.durationMs ?? 0), 0)} />
        </Line>
      </Show>
      <div class="run" data-folds={folds() || undefined}>
        <For each={shown()}>{(item) => <ItemView item={item} />}</For>
      </div>
    </>
  );
}

function Total(props: { answer: Answer }) {
  const sum = createMemo(() => sumAnswer(props.answer.items));
  const input = () => sum().input + sum().cacheRead + sum().cacheWrite;
  const counted = () => input() + sum().output > 0;
  const hasProse = () => props.answer.items.some((item) => item.kind === "assistant");
  return (
    <Show when={hasProse() || counted()}>
      <div class="total">
        <Show when={hasProse()}>
          <CopyButton label={t("transcript.copyAnswer")} text={() => answerText(props.answer.items)} />
          <ReadAloud text={() => answerText(props.answer.items)} />
        </Show>
        <span class="truncate">{props.answer.items.findLast((item) => item.model)?.model}</span>
        <Show when={props.answer.whole && counted()}>
          <span title={t("transcript.tokenDetail", sum())}>
            {t("transcript.tokens", { input: formatTokens(input()), output: formatTokens(sum().output) })}
          </span>
          <Show when={sum().cost}>{(cost) => <span>{formatCost(cost())}</span>}</Show>
        </Show>
      </div>
    </Show>
  );
}
