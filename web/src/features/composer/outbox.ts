// A prompt stays here, over reconnects and reloads, until the hub has stored or refused it.

import { call, insist } from "../../protocol/connection";
import type { Mode } from "../../protocol/generated";
import { hostOf } from "../../protocol/hosts";
import { draftFor, type Message } from "../../state/session/draft";
import { stored } from "../../ui/stored";
import { toastProblem } from "../../ui/toast";
import { thumbnailOf } from "./upload";

type Unsent = Message & { session: string; key: string; mode: Mode };

const [outbox, update] = stored<Unsent[]>("outbox", []);
const flushing = new Set<string>();

export const unsentIn = (session: string | undefined) => outbox().filter((unsent) => unsent.session === session);

export function sendPrompt(session: string, message: Message, mode: Mode) {
  // A plain-HTTP origin has no crypto.randomUUID.
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  update((all) => [...all, { ...message, session, key, mode }]);
  void flushOutbox();
}

/** False if it had been taken out already, by another of the browser's tabs. */
function remove(key: string): boolean {
  const found = outbox().some((unsent) => unsent.key === key);
  update((all) => all.filter((unsent) => unsent.key !== key));
  return found;
}

/** A host that is away holds up only its own prompts. */
export const flushOutbox = () => Promise.all(outbox().map(({ session }) => flush(hostOf(session))));

/** Sends one at a time, to keep their order. */
async function flush(host: string) {
  if (flushing.has(host)) return;
  flushing.add(host);
  const next = () => outbox().find(({ session }) => hostOf(session) === host);
  for (let unsent = next(); unsent; unsent = next()) {
    const { session, text, key, mode, attachments } = unsent;
    try {
      await insist("session.prompt", { session, text, key, mode, attachments: attachments.map(({ id }) => id) });
      remove(key);
    } catch (problem) {
      if (!remove(key)) continue;
      draftFor(session).putBack(unsent);
      toastProblem(problem);
    }
  }
  flushing.delete(host);
}

/** Ends the run. What was queued goes back into the draft. */
export async function stop(session: string) {
  const { returned, attachments } = await call("session.stop", { session });
  draftFor(session).putBack({
    text: returned.filter(Boolean).join("\n\n"),
    attachments: attachments.map((attachment) => ({ ...attachment, thumbnail: thumbnailOf(attachment.id) })),
  });
}
