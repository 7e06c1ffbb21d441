import { createEffect, createMemo, createSignal, on, onCleanup } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import { insist } from "../../protocol/connection";
import type { Round, Rounds } from "../../protocol/generated";
import { hub } from "../../state/hub";
import type { SessionStore } from "../../state/session/store";
import { oneAtATime } from "../../ui/oneAtATime";

/** By prompt, oldest first. */
type ByPrompt = Record<string, Round[] | undefined>;

/** So that a tab that is shown again has them at once. */
const kept = new WeakMap<SessionStore, ByPrompt>();

/** A session's rounds, as far back as its transcript is loaded. Nothing waits for them. */
export function createRounds(session: SessionStore) {
  const { view, reader } = session;
  if (!kept.has(session)) kept.set(session, {});
  const [rounds, setRounds] = createStore(kept.get(session) ?? {});
  // A second early, since git cuts a round's time to whole seconds.
  const oldestShown = createMemo(() => Math.max(0, (reader.page().items.find((item) => item.time)?.time ?? 0) - 1000));
  /** There may be rounds before this time that have not been read. */
  const [reach, setReach] = createSignal(0);
  // After a jump, a late read would replace the next view's rounds with fewer.
  let isGone = false;
  onCleanup(() => {
    isGone = true;
  });

  /** From the newest each time, since a rewind changes what is said of old ones. */
  async function read() {
    const byPrompt: ByPrompt = {};
    let before: string | undefined;
    let oldest = 0;
    do {
      const page: Rounds = await insist("round.list", { workspace: view.workspace, session: view.id, before });
      if (isGone) return;
      for (const round of page.rounds) {
        if (round.kind === "agent" && round.item) byPrompt[round.item] = [round, ...(byPrompt[round.item] ?? [])];
      }
      before = page.earlier ?? undefined;
      oldest = before ? (page.rounds.at(-1)?.time ?? Infinity) : 0;
    } while (oldest > oldestShown());
    setRounds(reconcile(byPrompt));
    setReach(oldest);
  }

  // Nobody asked for this, so a failure leaves what is known as it is.
  const reload = oneAtATime(() => read().catch(() => {}));
  createEffect(on([() => view.workspace, () => hub.workspaceRevision], reload));
  createEffect(on(oldestShown, (time) => time < reach() && reload(), { defer: true }));

  return (prompt = "") => rounds[prompt] ?? [];
}
