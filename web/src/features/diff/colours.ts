import { createSignal, getOwner, runWithOwner } from "solid-js";
import { createHighlight } from "../code/highlight";
import type { Span } from "../code/highlight.worker";
import type { Language } from "../code/languages";

/** A long file is coloured in stretches that each start afresh, so that its end does not wait for all the rest. */
const STRETCH = 1000;
const STEP = 120;

/** Colours a text as far as its lines are asked for. */
export function createColours(lines: () => string[], language: Language | undefined) {
  const owner = getOwner();
  const stretches = new Map<number, ReturnType<typeof open>>();

  function open(start: number) {
    const [reach, setReach] = createSignal(0);
    const coloured = runWithOwner(owner, () =>
      createHighlight(
        () => lines().slice(start, start + reach()),
        () => language,
      ),
    );
    return { coloured, setReach };
  }

  /** Call it once for a line that shows, and read what it returns. */
  return (number: number): (() => Span[] | undefined) => {
    const index = (number - 1) % STRETCH;
    const start = number - 1 - index;
    const stretch = stretches.get(start) ?? open(start);
    stretches.set(start, stretch);
    stretch.setReach((reach) => Math.max(reach, Math.min(STRETCH, (Math.floor(index / STEP) + 2) * STEP)));
    return () => stretch.coloured?.()[index];
  };
}
