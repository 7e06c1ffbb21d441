import { createSignal } from "solid-js";
import { explain } from "../protocol/problem";

/** The work behind a button: one run at a time, and why the last one failed. */
export function createAttempt() {
  const [busy, setBusy] = createSignal(false);
  const [failure, setFailure] = createSignal<string>();

  async function attempt(act: () => unknown) {
    if (busy()) return;
    setBusy(true);
    setFailure();
    try {
      await act();
    } catch (problem) {
      setFailure(explain(problem));
    }
    setBusy(false);
  }

  return { busy, failure, attempt };
}
