import ArrowDown from "lucide-solid/icons/arrow-down";
import { createEffect, createMemo, createSignal, on, onCleanup, onMount, Show } from "solid-js";
import { createStore, unwrap } from "solid-js/store";
import { Virtualizer, type VirtualizerHandle } from "virtua/solid";
import { t } from "../../i18n";
import type { Reader } from "../../state/session/reader";
import type { SessionStore } from "../../state/session/store";
import { Button } from "../../ui/Button";
import { type Shared, SharedContext } from "./context";
import { createFollow } from "./follow";
import { RowView } from "./RowView";
import { createRounds } from "./rounds";
import { type Row, toRows } from "./rows";
import { createSeek } from "./seek";
import { Tail } from "./Tail";
import "./conversation.css";

/** Where the user was in a session, for when its tab is shown again. */
type Place = {
  opened: Shared["opened"];
  visit?: number;
  /** The last jump that has been made. */
  jump?: ReturnType<Reader["jump"]>;
  /** The row at the top and how far into it the view began. Absent while following. */
  anchor?: { key: string; offset: number };
  /** The measured heights of the rows from `first` on. */
  first?: string;
  cache?: VirtualizerHandle["cache"];
};
const places = new WeakMap<SessionStore, Place>();

/** The height that a row is taken to have until it is measured. */
const ROW_PX = 72;
/** How far beyond the view rows are mounted. */
const BUFFER_PX = 600;
/** Pages are fetched while their edge is fewer than this many screens away. */
const SCREENS_AHEAD = 4;
/** An answer of more items than this goes without its total until it has been scrolled through. */
const LONGEST_ANSWER = 1000;

// Nearly every session shows code, and a font that comes after its text has all of that laid out again.
document.fonts.load('1em "JetBrains Mono"').catch(() => {});

const EDGES = ["earlier", "later"] as const;
type Edge = (typeof EDGES)[number];

export default function Conversation(props: { session: SessionStore; visit: number }) {
  const { session, visit } = props;
  const { view, reader } = session;
  const left = places.get(session);
  const place: Place = left?.visit === visit ? left : { opened: left?.opened ?? {} };
  let scroller!: HTMLDivElement;
  let tail!: HTMLDivElement;
  let list!: VirtualizerHandle;

  const busy = createMemo(() => view.state === "running" || view.state === "waiting");
  const rows = createMemo(() => {
    const { items, earlier } = reader.page();
    const all = toRows(items, { busy: busy() || !reader.live(), atStart: earlier === null });
    return new Map(all.map((row) => [row.key, row]));
  });
  const order = createMemo(
    (before: { keys: string[]; shift: boolean }) => {
      const keys = [...rows().keys()];
      return { keys, shift: keys[0] !== before.keys[0] && keys.at(-1) === before.keys.at(-1) };
    },
    { keys: [], shift: false },
  );

  const sent = reader.jump() !== place.jump && reader.jump()?.goal;
  const placed = place.anchor && rows().has(place.anchor.key);
  const follow = createFollow(!sent && !placed && reader.live(), reader.live);
  const [opened, setOpened] = createStore(place.opened);
  const shared: Shared = {
    session,
    view,
    rounds: createRounds(session),
    following: follow.following,
    opened,
    setOpened,
    toggle(key, open) {
      // What is opened while it streams is opened to be watched.
      if (!(busy() && view.items.at(-1)?.id === key)) follow.hold();
      setOpened(key, open);
    },
  };

  const [edges, setEdges] = createStore<Record<Edge, "idle" | "loading" | "failed">>({
    earlier: "idle",
    later: "idle",
  });
  const [atTop, setAtTop] = createSignal(false);
  function load(edge: Edge) {
    setEdges(edge, "loading");
    reader.load(edge).then(
      () => {
        setEdges(edge, "idle");
        requestAnimationFrame(lookAhead);
      },
      () => setEdges(edge, "failed"),
    );
  }
  let anchor = place.anchor;
  let inView: string[] = [];
  function lookAhead() {
    if (!scroller.clientHeight || !seek.placed()) return;
    const top = scroller.scrollTop;
    const index = list.findItemIndex(top);
    anchor = { key: order().keys[index] ?? "", offset: top - list.getItemOffset(index) };
    inView = order().keys.slice(index, list.findItemIndex(top + scroller.clientHeight) + 1);
    setAtTop(top < 1);
    const { items, earlier, later } = reader.page();
    const reach = SCREENS_AHEAD * scroller.clientHeight;
    // The newest answer's total needs all of that answer.
    const partial = () => items.length < LONGEST_ANSWER && !items.some((item) => item.kind === "user");
    if (earlier !== null && edges.earlier === "idle" && (top < reach || partial())) load("earlier");
    if (later !== null && edges.later === "idle" && scroller.scrollHeight - top < reach) load("later");
  }
  function onResize() {
    follow.settle();
    seek.settle();
    lookAhead();
  }

  const seek = createSeek({ rows, setOpened, scroller: () => scroller, jump: reader.jump, onEnd: onSought });
  function onSought() {
    // A stream must not carry a match out of sight.
    if (!reader.finding()) follow.rejoin();
    lookAhead();
  }
  let made = place.jump;
  createEffect(
    on(reader.jump, (jump) => {
      if (!jump || jump === made || reader.visit() !== visit) return;
      made = jump;
      if (!jump.goal) return follow.resume();
      follow.leave();
      seek.start(jump.goal);
    }),
  );
  /** What a search has marked stays until the user turns to something else. */
  const unmark = () => reader.finding() || reader.unmark();
  function toEnd() {
    seek.end();
    unmark();
    if (reader.live()) follow.resume();
    else void reader.go();
  }

  // Sending from idle shows the new message; a queued one that Pi takes later leaves the view alone.
  createEffect(
    on(
      () => ({ busy: busy(), sending: view.queue.some((entry) => entry.sending), last: view.items.at(-1) }),
      (now, before) => {
        if (!before || before.busy) return;
        const own = now.last !== before.last && (now.last?.kind === "user" || now.last?.kind === "shell");
        if (now.sending || own) toEnd();
      },
    ),
  );

  // The rows out of sight would take as long again before the first are drawn.
  const [buffer, setBuffer] = createSignal(0);
  requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(setBuffer, 0, BUFFER_PX)));

  // Rows that hold the selection or the focus stay mounted wherever the view is.
  const [heldKeys, setHeldKeys] = createSignal<(string | undefined)[]>([]);
  function holdRows() {
    const selection = getSelection();
    const keyOf = (node?: Node | null) =>
      (node instanceof Element ? node : node?.parentElement)?.closest<HTMLElement>("[data-row]")?.dataset.row;
    const ends = selection?.isCollapsed ? [] : [selection?.anchorNode, selection?.focusNode];
    setHeldKeys([document.activeElement, ...ends].map(keyOf));
  }
  const keepMounted = createMemo(() => {
    const [focused = -1, ...ends] = heldKeys().map((key) => (key ? order().keys.indexOf(key) : -1));
    const found = ends.filter((index) => index >= 0);
    const indexes = focused < 0 ? [] : [focused];
    const sought = order().keys.indexOf(seek.row() ?? "");
    if (sought >= 0) indexes.push(sought);
    for (let index = Math.min(...found); index <= Math.max(...found); index++) indexes.push(index);
    // Just after an earlier page arrives the list may still draw the old indexes, which are other rows now.
    if (order().shift) indexes.push(...inView.map((key) => order().keys.indexOf(key)).filter((index) => index >= 0));
    // On opening, a tall row pushes the newest out of the list's range, which hears of the scroll a frame later.
    if (!buffer() && follow.following()) indexes.push(...[...order().keys.keys()].slice(-innerHeight / ROW_PX));
    return indexes;
  });

  // A cleanup must not read a memo: one that is out of date would have its owners cleaned a second time.
  let first: string | undefined;
  createEffect(() => {
    first = order().keys[0];
  });

  onMount(() => {
    if (anchor && placed && !sent) {
      scroller.scrollTop = list.getItemOffset(order().keys.indexOf(anchor.key)) + anchor.offset;
    }
    follow.settle();
    const observer = new ResizeObserver(follow.settle);
    observer.observe(tail);
    document.addEventListener("selectionchange", holdRows);
    onCleanup(() => {
      observer.disconnect();
      document.removeEventListener("selectionchange", holdRows);
      places.set(session, {
        opened: unwrap(opened),
        visit,
        jump: made,
        anchor: follow.following() ? undefined : anchor,
        first,
        cache: list.cache,
      });
    });
  });

  return (
    <SharedContext.Provider value={shared}>
      <div
        class="conversation"
        // Rows that are mounted by scrolling are not news to a screen reader.
        aria-live={follow.following() ? "polite" : "off"}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it
        tabindex="0"
        ref={(element) => {
          scroller = element;
          follow.attach(element);
          element.addEventListener("focusin", holdRows);
          element.addEventListener("click", unmark);
        }}
      >
        <Virtualizer
          ref={(handle) => {
            list = handle ?? list;
          }}
          data={order().keys}
          shift={order().shift}
          cache={place.first === order().keys[0] ? place.cache : undefined}
          itemSize={ROW_PX}
          bufferSize={buffer()}
          keepMounted={keepMounted()}
          onScroll={lookAhead}
          onResize={onResize}
        >
          {(key) => {
            const row = createMemo((last?: Row) => rows().get(key) ?? last);
            return <Show when={row()}>{(row) => <RowView row={row()} found={seek.found() === key} />}</Show>;
          }}
        </Virtualizer>
        <div ref={tail}>
          <Show when={reader.live()}>
            <Tail />
          </Show>
        </div>
      </div>
      <Show when={edges.earlier === "loading" && atTop()}>
        <span
          class="conversation-float spinner"
          data-edge="top"
          role="img"
          aria-label={t("transcript.earlierLoading")}
        />
      </Show>
      <Show when={EDGES.find((edge) => edges[edge] === "failed")}>
        {(edge) => (
          <Button class="conversation-float" data-edge="top" onClick={() => load(edge())}>
            {t(`transcript.${edge()}Failed`)}
          </Button>
        )}
      </Show>
      <Show when={follow.away() || !reader.live()}>
        <Button
          class="conversation-float"
          data-edge="bottom"
          variant={view.state === "waiting" ? "primary" : "secondary"}
          icon={ArrowDown}
          onClick={toEnd}
        >
          {t(view.state === "waiting" ? "transcript.needsAnswer" : "transcript.latest")}
        </Button>
      </Show>
    </SharedContext.Provider>
  );
}
