import { createSignal, onCleanup } from "solid-js";
import { moveTab } from "../state/tabs";

const HOLD_MS = 400;
const STEP_MS = 250;
const SLOP = 10;

/** Lets a finger that has rested on a tab carry it along the strip. Each tab has its id in `data-tab`. */
export function createLongPress() {
  const [lifted, setLifted] = createSignal(false);
  let tab: HTMLElement;
  let timer: number | undefined;
  let [start, x] = [0, 0];

  /** A finger that stays beyond an end of the strip moves the tab on, a place at a time. */
  function step() {
    const strip = tab.parentElement?.getBoundingClientRect();
    const [before, after] = [tab.previousElementSibling, tab.nextElementSibling];
    const middle = (one: Element) => one.getBoundingClientRect().left + one.clientWidth / 2;
    const passed =
      (before && x < Math.max(middle(before), strip?.left ?? 0) && before) ||
      (after && x > Math.min(middle(after), strip?.right ?? 0) && after);
    if (passed instanceof HTMLElement) moveTab(tab.dataset.tab, passed.dataset.tab);
    tab.scrollIntoView({ inline: "nearest", block: "nearest" });
    timer = window.setTimeout(step, STEP_MS);
  }

  function end(event?: Event) {
    clearTimeout(timer);
    // No click follows a move.
    if (lifted() && event?.cancelable) event.preventDefault();
    timer = undefined;
    setLifted(false);
  }

  function press({ touches }: TouchEvent) {
    end();
    start = x = touches[0]?.clientX ?? 0;
    timer = window.setTimeout(() => {
      setLifted(true);
      step();
    }, HOLD_MS);
  }

  function move(event: TouchEvent) {
    x = event.touches[0]?.clientX ?? x;
    if (lifted() && event.cancelable) event.preventDefault();
    else if (Math.abs(x - start) > SLOP) end();
  }

  function attach(element: HTMLElement) {
    tab = element;
    tab.addEventListener("touchstart", press, { passive: true });
    tab.addEventListener("touchmove", move, { passive: false });
    for (const type of ["touchend", "touchcancel"]) tab.addEventListener(type, end);
    // The browser has its own ideas of what a long press means.
    for (const type of ["contextmenu", "dragstart"]) {
      tab.addEventListener(type, (event) => timer === undefined || event.preventDefault());
    }
  }

  onCleanup(end);
  return { attach, lifted };
}
