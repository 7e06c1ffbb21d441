import { isComposing } from "./keys";

/**
 * Keeps what is typed for a view that is still on its way, since it would land in the composer, where Enter sends it.
 * The function that is returned ends that, and with `deliver` types it into what has the focus. Escape or a
 * click drops it.
 */
export function holdKeys() {
  const held: KeyboardEvent[] = [];
  const holding = new AbortController();
  const options = { capture: true, signal: holding.signal };

  function hold(event: KeyboardEvent) {
    if (event.key === "Escape") return release(false);
    if (event.ctrlKey || event.metaKey || event.altKey || isComposing(event)) return;
    if (!/^(.|Backspace|Enter)$/u.test(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    held.push(event);
  }

  function release(deliver: boolean) {
    holding.abort();
    const events = held.splice(0);
    for (const event of deliver ? events : []) {
      if (event.key === "Enter") document.activeElement?.dispatchEvent(new KeyboardEvent("keydown", event));
      else document.execCommand(event.key === "Backspace" ? "delete" : "insertText", false, event.key);
    }
  }

  addEventListener("keydown", hold, options);
  addEventListener("pointerdown", () => release(false), options);
  return release;
}
