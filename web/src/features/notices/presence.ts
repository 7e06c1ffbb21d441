// Tells the hub what the user looks at, and what this page would do with a notice.
import { createEffect, createMemo, createSignal, onCleanup } from "solid-js";
import { host } from "../../host";
import { call, phase } from "../../protocol/connection";
import { sessionId } from "../../state/navigation";
import { chatCovered } from "../../state/strip";
import { canSpeak } from "../voice/speech";
import { choices, shows } from "./choices";

const RENEW_MS = 2000;

const isInFront = () => !document.hidden && document.hasFocus();
const [inFront, setInFront] = createSignal(isInFront());
const [usedAt, setUsedAt] = createSignal(Date.now());

function look() {
  if (setInFront(isInFront()) && Math.abs(Date.now() - usedAt()) > RENEW_MS) setUsedAt(Date.now());
}
// At a blur it is not yet known whether the focus goes to a frame in the page.
addEventListener("blur", () => setTimeout(look));
for (const type of ["focus", "visibilitychange", "keydown", "pointerdown", "pointermove", "wheel"]) {
  addEventListener(type, look, { capture: true, passive: true });
}

/** The session whose chat the user has in front of them. */
export const lookedAt = () => ((host?.inFront() ?? inFront()) && !chatCovered() ? sessionId() : undefined);

export function watchPresence() {
  // The focus leaves a frame in the page without an event here.
  const timer = setInterval(() => setInFront(isInFront()), RENEW_MS);
  onCleanup(() => clearInterval(timer));

  const looking = createMemo(lookedAt);
  createEffect(() => {
    if (phase() !== "open") return;
    const session = looking();
    // If this fails the connection is gone, and the next one is told.
    call("presence.set", {
      looking: session ? [session] : [],
      idleSeconds: Math.max(0, Math.floor((Date.now() - usedAt()) / 1000)),
      notices: shows() || choices().sound ? choices().kinds : [],
      speaks: canSpeak(),
    }).catch(() => {});
  });
}
