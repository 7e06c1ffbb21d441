// Brings the goal of a jump into view, and marks the words that were searched for.
import { type Accessor, createEffect, createMemo, createSignal, onCleanup } from "solid-js";
import type { Goal, Reader } from "../../state/session/reader";
import { isPartOf } from "../../state/session/reducer";
import type { Shared } from "./context";
import { findRanges } from "./ranges";
import type { Row } from "./rows";

/** Rows are measured, and long output is fetched, for so many frames after a jump. */
const FRAMES = 30;
const USERS_OWN = ["wheel", "touchstart", "pointerdown", "keydown"];

type Parts = {
  rows: Accessor<Map<string, Row>>;
  jump: Reader["jump"];
  scroller: () => HTMLElement;
  setOpened: Shared["setOpened"];
  onEnd: () => void;
};

export function createSeek({ rows, jump, scroller, setOpened, onEnd }: Parts) {
  const goal = () => jump()?.goal;
  const target = createMemo(() => {
    const id = goal()?.item;
    if (!id) return undefined;
    for (const { key, items } of rows().values()) {
      const item = items.find((item) => id === "start" || isPartOf(item, id));
      if (item) return { key, item };
    }
  });
  const [seeking, setSeeking] = createSignal(false);
  let placed = true;
  let frame = 0;

  const rowElement = () => scroller().querySelector(`[data-row="${CSS.escape(target()?.key ?? "")}"]`);

  function matches(): Range[] {
    const row = rowElement();
    const item = row?.querySelector(`[data-item="${CSS.escape(target()?.item.id ?? "")}"]`) ?? row;
    return item ? findRanges(item, goal()?.words ?? []) : [];
  }

  /** To be called after each change of size, before it is painted. */
  function settle() {
    const row = seeking() && rowElement();
    if (!row) return;
    const box = scroller().getBoundingClientRect();
    const start = row.getBoundingClientRect().top - box.top;
    const [match] = matches();
    if (match) revealInside(match, row);
    const deep = match ? match.getBoundingClientRect().top - box.top - box.height * 0.6 : -Infinity;
    const wanted = goal()?.top ?? Math.min(box.height * 0.15, 120);
    const distance = Math.max(start - wanted, deep);
    if (Math.abs(distance) >= 1) scroller().scrollTop += distance;
    placed = true;
    const focus = goal()?.focus;
    if (focus && document.activeElement === document.body)
      row.querySelector<HTMLElement>(focus)?.focus({ preventScroll: true });
  }

  function end() {
    if (!seeking()) return;
    cancelAnimationFrame(frame);
    placed = true;
    setSeeking(false);
    onEnd();
  }

  function start({ words, top, item: id }: Goal) {
    const item = target()?.item;
    if (item && top === undefined && id !== "start") {
      setOpened(item.id, true);
      if (words && item.truncated) setOpened(`whole:${item.id}`, true);
    }
    placed = false;
    setSeeking(true);
    cancelAnimationFrame(frame);
    let left = FRAMES;
    const step = () => {
      settle();
      if (--left > 0) frame = requestAnimationFrame(step);
      else end();
    };
    frame = requestAnimationFrame(step);
  }

  createEffect(() => {
    for (const type of USERS_OWN) scroller().addEventListener(type, end, { passive: true });
    if (!goal()) end();
  });
  onCleanup(() => cancelAnimationFrame(frame));

  createEffect(() => {
    const words = goal()?.words;
    // Firefox has had highlights only since version 140.
    if (!words || !("highlights" in CSS)) return;
    const marked = scroller();
    marked.toggleAttribute("data-marked", true);
    const paint = () => {
      const all = [...scroller().querySelectorAll("[data-row]")].flatMap((row) => findRanges(row, words));
      CSS.highlights.set("match", new Highlight(...all));
      CSS.highlights.set("current-match", Object.assign(new Highlight(...matches()), { priority: 1 }));
    };
    let due = requestAnimationFrame(paint);
    const observer = new MutationObserver(() => {
      cancelAnimationFrame(due);
      due = requestAnimationFrame(paint);
    });
    observer.observe(scroller(), { subtree: true, childList: true, characterData: true });
    onCleanup(() => {
      observer.disconnect();
      cancelAnimationFrame(due);
      CSS.highlights.clear();
      marked.removeAttribute("data-marked");
    });
  });

  return {
    start,
    settle,
    end,
    /** False from a jump until its goal is in view. */
    placed: () => placed,
    /** The key of the row that has to be mounted to be sought. */
    row: () => (seeking() ? target()?.key : undefined),
    /** The key of the row to point out. */
    found: () => (goal()?.top === undefined && goal()?.item !== "start" ? target()?.key : undefined),
  };
}

/** Long output scrolls within its row. */
function revealInside(range: Range, row: Element) {
  for (let box = range.startContainer.parentElement; box && box !== row; box = box.parentElement) {
    if (!/auto|scroll/.test(getComputedStyle(box).overflow)) continue;
    const [inner, outer] = [range.getBoundingClientRect(), box.getBoundingClientRect()];
    if (inner.top < outer.top || inner.bottom > outer.bottom) box.scrollTop += inner.top - outer.top - outer.height / 2;
    if (inner.left < outer.left || inner.right > outer.right)
      box.scrollLeft += inner.left - outer.left - outer.width / 2;
  }
}
