import { createSignal, onCleanup } from "solid-js";

/** Closer than this to the end, in pixels, is at the end. */
const NEAR = 8;
/** A layout change can nudge the view up; it does not move it this far. */
const FAR = 120;
/** How long after the user's input, in milliseconds, a scroll is taken to be its result. */
const INPUT_LASTS = 600;

/** Keeps a scroller at its end until the user leaves it, and again once they are back. Only a `live` end is followed. */
export function createFollow(initially: boolean, live = () => true) {
  const [following, set] = createSignal(initially);
  const setFollowing = (wanted: boolean) => set(wanted && live());
  const [away, setAway] = createSignal(false);
  let scroller: HTMLElement;
  let lastTop = 0;
  /** Where the end was when the view last settled. What has been added since says nothing of the user. */
  let lastEnd = 0;
  let lastInput = -Infinity;
  let pressed = false;

  const distance = () => scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop;

  /** To be called after each change of size, before it is painted. */
  function settle() {
    if (following() && !pressed) scroller.scrollTop = scroller.scrollHeight;
    lastTop = scroller.scrollTop;
    lastEnd = lastTop + distance();
    setAway(!following() && distance() > NEAR);
  }

  function resume() {
    setFollowing(true);
    settle();
  }

  const rejoin = () => distance() <= NEAR && resume();

  /** Holds the view still through a change, and follows on if the end is still in sight. */
  function hold() {
    if (!following()) return;
    setFollowing(false);
    requestAnimationFrame(() => requestAnimationFrame(rejoin));
  }

  const leave = () => setFollowing(false);

  function onScroll() {
    const moved = scroller.scrollTop - lastTop;
    const byUser = pressed || performance.now() - lastInput < INPUT_LASTS;
    if (distance() <= NEAR) {
      if (moved > 0) setFollowing(true);
    } else if (moved < 0 && (byUser || lastEnd - scroller.scrollTop > FAR)) setFollowing(false);
    lastTop = scroller.scrollTop;
    setAway(!following() && distance() > NEAR);
  }

  function attach(element: HTMLElement) {
    scroller = element;
    const listeners = new AbortController();
    const options = { passive: true, signal: listeners.signal };
    const noteInput = () => {
      lastInput = performance.now();
    };
    const release = () => {
      if (!pressed) return;
      pressed = false;
      noteInput();
      // A click comes next, and may hold the view.
      requestAnimationFrame(settle);
    };
    element.addEventListener("scroll", onScroll, options);
    element.addEventListener("keydown", noteInput, options);
    element.addEventListener("touchmove", noteInput, options);
    element.addEventListener(
      "wheel",
      (event) => {
        noteInput();
        // At once, or the next delta would cancel a scroll that has hardly begun.
        if (event.deltaY < -Math.abs(event.deltaX) && element.scrollTop > 0) setFollowing(false);
        else if (event.deltaY > 0 && distance() <= NEAR) setFollowing(true);
      },
      options,
    );
    // Nothing moves under a pointer that is clicking, selecting or dragging the scroll bar.
    element.addEventListener(
      "pointerdown",
      (event) => {
        pressed = event.button === 0;
      },
      options,
    );
    for (const end of ["pointerup", "pointercancel", "blur"]) window.addEventListener(end, release, options);
    onCleanup(() => listeners.abort());
  }

  return { following, away, attach, settle, resume, hold, leave, rejoin };
}
