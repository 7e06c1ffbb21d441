import Ban from "lucide-solid/icons/ban";
import Braces from "lucide-solid/icons/braces";
import CalendarClock from "lucide-solid/icons/calendar-clock";
import CircleDashed from "lucide-solid/icons/circle-dashed";
import FilePlus from "lucide-solid/icons/file-plus";
import FileText from "lucide-solid/icons/file-text";
import Folder from "lucide-solid/icons/folder";
import Globe from "lucide-solid/icons/globe";
import MessageSquareCheck from "lucide-solid/icons/message-square-check";
import Pencil from "lucide-solid/icons/pencil";
import Search from "lucide-solid/icons/search";
import Shapes from "lucide-solid/icons/shapes";
import Terminal from "lucide-solid/icons/terminal";
import Volume2 from "lucide-solid/icons/volume-2";
import Wrench from "lucide-solid/icons/wrench";
import { createEffect, createMemo, createSignal, lazy, onCleanup, Show, Suspense } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { Item } from "../../protocol/generated";
import { Button } from "../../ui/Button";
import { formatDuration } from "../../ui/format";
import { Lazy } from "../../ui/Lazy";
import { Spinner } from "../../ui/Spinner";
import { toastProblem } from "../../ui/toast";
import { CallInput, CallOutput } from "./CallView";
import { CommandCount, CommandFiles } from "./CommandFiles";
import { type Shared, useShared } from "./context";
import { hasHappened, resultOf, subjectOf } from "./describe";
import { Images, isMade, screenshotOf } from "./Images";
import { Line } from "./Line";
import { countChanges } from "./output";
import { PathHead, Subject } from "./paths";
import { ScreenshotBar } from "./ScreenshotBar";
import "./calls.css";

const Children = lazy(() => import("./Children"));

export const ICONS = {
  read: FileText,
  write: FilePlus,
  edit: Pencil,
  shell: Terminal,
  grep: Search,
  find: Search,
  list: Folder,
  script: Braces,
  artifact: Shapes,
  browse: Globe,
  speak: Volume2,
  schedule: CalendarClock,
  comment: MessageSquareCheck,
  other: Wrench,
};

/** A command that ends sooner than this, in milliseconds, would only flash open. */
const WORTH_WATCHING = 250;

export const isOpen = (item: Item, opened: Shared["opened"]) =>
  opened[item.id] ?? (item.kind === "shell" || isMade(item) || !!screenshotOf(item) || !!opened[`live:${item.id}`]);

/** The model had not come to its arguments. */
const isCutOff = ({ unrun, call }: Item) => unrun && call && subjectOf(call) === "";

export function ToolCall(props: { item: Item }) {
  const { view, opened, setOpened, toggle, following } = useShared();
  const type = () => props.item.call?.type ?? "other";
  const running = createMemo(() => props.item.status === "running");
  const waiting = () => running() && view.approvals.length > 0;
  const open = () => isOpen(props.item, opened);

  // Live output opens by itself. It closes once the run has moved on, unless the user may be reading it.
  const live = createMemo(() => running() && (props.item.text !== "" || Boolean(props.item.children)));
  createEffect(() => {
    const key = `live:${props.item.id}`;
    if (live()) {
      const timer = setTimeout(() => setOpened(key, true), WORTH_WATCHING);
      onCleanup(() => clearTimeout(timer));
    } else if (opened[key] && view.items.at(-1) !== props.item && following() && getSelection()?.isCollapsed) {
      setOpened(key, undefined);
    }
  });

  function deed() {
    const { call } = props.item;
    // Without a target, a click only scrolls or waits.
    return call?.type === "browse" && (call.subject || call.action !== "click") ? call.action : type();
  }
  function verb() {
    if (props.item.kind === "shell") return t("transcript.youRan");
    if (running() && !props.item.call) return t("transcript.preparing");
    const id = props.item.call?.type === "comment" ? props.item.call.id : "";
    if (running() && !waiting()) return t(`transcript.${deed()}.running`, { id });
    return t(`transcript.${deed()}.${hasHappened(props.item) ? "done" : "asked"}`, { id });
  }
  /** A subject that is no path and no code. */
  function inWords() {
    const { call } = props.item;
    return call && ["comment", "artifact", "speak", "schedule"].includes(call.type) ? subjectOf(call) : undefined;
  }
  function icon() {
    if (running()) return waiting() ? CircleDashed : Spinner;
    return props.item.status === "denied" || props.item.unrun ? Ban : ICONS[type()];
  }

  return (
    <div class="call" data-item={props.item.id} data-status={props.item.status}>
      <Line
        icon={icon()}
        verb={verb()}
        subject={inWords() ?? <Subject item={props.item} />}
        open={open()}
        onToggle={(open) => toggle(props.item.id, open)}
      >
        <Show when={props.item.kind === "shell" && props.item.name === "private"}>
          <span>{t("transcript.private")}</span>{" "}
        </Show>
        <Show when={waiting() ? t("transcript.result.waiting") : resultOf(props.item)}>
          {(result) => <span data-tone={props.item.unrun ? undefined : props.item.status}>{result()}</span>}
        </Show>
        <CommandCount item={props.item} />
        <Changes items={[props.item]} /> <Duration ms={props.item.durationMs} />
      </Line>
      <Show when={open()}>
        <Body item={props.item} />
      </Show>
    </div>
  );
}

function Body(props: { item: Item }) {
  const { view, opened, setOpened, toggle } = useShared();
  const [whole, setWhole] = createSignal<Item>();
  const key = `whole:${props.item.id}`;
  const shortened = createMemo(() => props.item.truncated && props.item.status !== "running");

  createEffect(() => {
    if (!shortened() || !opened[key]) return;
    call("item.read", { session: view.id, item: props.item.id }).then(setWhole, (problem) => {
      setOpened(key, false);
      toastProblem(problem);
    });
  });

  return (
    <div class="panel">
      <PathHead item={props.item} />
      <Show when={!isCutOff(props.item)}>
        <CallInput call={(whole() ?? props.item).call} />
      </Show>
      <Show when={(whole() ?? props.item).children}>
        {(items) => (
          <Lazy>
            <Suspense>
              <Children items={items()} />
            </Suspense>
          </Lazy>
        )}
      </Show>
      <CallOutput item={whole() ?? props.item} />
      <Images item={props.item} />
      <Show when={screenshotOf(props.item)}>{(view) => <ScreenshotBar view={view()} />}</Show>
      <Show when={shortened() && !whole()}>
        <Button class="show-all" variant="ghost" size="small" disabled={opened[key]} onClick={() => toggle(key, true)}>
          {t("transcript.all")}
        </Button>
      </Show>
      <CommandFiles item={props.item} />
    </div>
  );
}

/** The lines that finished edits added and removed, when all of them are known. What a write replaced is not. */
export function Changes(props: { items: Item[] }) {
  const changes = createMemo(() => {
    const edits = props.items.filter(
      ({ status, call }) => status === "done" && (call?.type === "edit" || call?.type === "write"),
    );
    if (edits.length === 0 || edits.some((item) => item.truncated || item.call?.type === "write")) return undefined;
    return countChanges(edits.flatMap(({ call }) => (call?.type === "edit" ? call.diff : [])));
  });
  return (
    <Show when={changes()}>
      {(changes) => (
        <span>
          <span data-tone="added">+{changes().added}</span> <span data-tone="removed">−{changes().removed}</span>
        </span>
      )}
    </Show>
  );
}

export const Duration = (props: { ms?: number }) => (
  <Show when={props.ms}>{(ms) => <span>{formatDuration(ms())}</span>}</Show>
);
