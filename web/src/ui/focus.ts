// Gets the focus, and what the user types meanwhile, to views that come late.
import { onMount } from "solid-js";
import { isComposing } from "./keys";
import { touch } from "./media";

/** After this, an element is taken not to come. */
const PATIENCE_MS = 10_000;

let holding = new AbortController();

/** Goes through the browser's own steps for a key, since a field, a list and a terminal each hear another. */
function replay(event: KeyboardEvent) {
  const fire = (type: string, init: KeyboardEventInit) =>
    document.activeElement?.dispatchEvent(new KeyboardEvent(type, init));
  const { key } = event;
  if (fire("keydown", event)) {
    if (key === "Backspace") document.execCommand("delete");
    else if (/^.$/u.test(key) && fire("keypress", { key, charCode: key.codePointAt(0), cancelable: true }))
      document.execCommand("insertText", false, key);
  }
  fire("keyup", event);
}

/**
 * Keeps what is typed, since it would land in the composer, where Enter sends it. `deliver` types it into what has the
 * focus by then. Escape, a click and the next hold drop it.
 */
export function holdKeys() {
  const held: KeyboardEvent[] = [];
  holding.abort();
  const own = new AbortController();
  holding = own;
  const drop = () => own.abort();

  function hold(event: KeyboardEvent) {
    if (event.key === "Escape") return drop();
    if (event.ctrlKey || event.metaKey || event.altKey || isComposing(event)) return;
    if (!/^(.|Backspace|Enter|Arrow.+)$/u.test(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    held.push(event);
  }

  // A view takes the focus in a microtask at the latest.
  const deliver = () =>
    queueMicrotask(() => {
      if (own.signal.aborted) return;
      drop();
      for (const event of held) replay(event);
    });

  const options = { capture: true, signal: own.signal };
  addEventListener("keydown", hold, options);
  addEventListener("pointerdown", drop, options);
  return { deliver, drop, ended: own.signal };
}

/** Focuses the first element that fits once `asked` has succeeded, and gives it what was typed until then. */
export async function focusSoon(selector: string, asked?: Promise<unknown>) {
  const { deliver, drop, ended } = holdKeys();
  const timer = setTimeout(drop, PATIENCE_MS);
  const changes = new MutationObserver(look);
  ended.addEventListener("abort", () => {
    clearTimeout(timer);
    changes.disconnect();
  });

  function look() {
    const found = document.querySelector<HTMLElement>(selector);
    found?.focus();
    if (found) deliver();
  }

  await asked?.catch((problem) => {
    drop();
    throw problem;
  });
  if (ended.aborted) return;
  changes.observe(document.body, { childList: true, subtree: true });
  look();
}

/** A `ref` for the first control of a view that has replaced what had the focus. A phone would raise its keyboard. */
export function takeLostFocus(element: HTMLElement) {
  onMount(() => !touch() && document.activeElement?.matches("body, .form") && element.focus());
}

/** A `ref` for a form in a dialog, which takes the focus itself as it opens. */
export function focusFirstField(form: HTMLElement) {
  queueMicrotask(() => touch() || form.querySelector<HTMLElement>(".field:enabled")?.focus());
}
