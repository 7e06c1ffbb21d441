// Changes of branch. Each leaves the old branch in the file.

import { createComponent } from "solid-js";
import { t } from "../../i18n";
import { decodeBase64 } from "../../protocol/base64";
import { call } from "../../protocol/connection";
import type { Move, Rewound } from "../../protocol/generated";
import { sessionId, showSession } from "../../state/navigation";
import { openLoaded } from "../../state/overlay";
import { draftFor } from "../../state/session/draft";
import type { Goal } from "../../state/session/reader";
import type { SessionStore } from "../../state/session/store";
import { touch } from "../../ui/media";
import { toast, toastProblem } from "../../ui/toast";
import { stop } from "../composer/outbox";
import { drawThumbnail } from "../composer/upload";

export const isRunning = ({ view }: SessionStore) => view.state === "running" || view.state === "waiting";

async function arrive(session: SessionStore, goal?: Goal) {
  await session.catchUp();
  await session.reader.go(goal, true);
}

/** Puts a message of `from` into a session's composer, in front of what is there. */
async function toComposer(
  session: string,
  message: Pick<Rewound, "text" | "attachments">,
  from: { session: string; item: string },
) {
  const draft = draftFor(session);
  draft.putBack(message);
  if (session === sessionId() && !touch()) document.getElementById("message")?.focus();
  for (const [index, { id }] of message.attachments.filter(({ image }) => image).entries()) {
    // Without a picture, the image is shown by its name.
    await call("item.image", { ...from, index })
      .then(({ data, mimeType }) => drawThumbnail(new Blob([decodeBase64(data)], { type: mimeType })))
      .then(
        (thumbnail) => draft.illustrate(id, thumbnail),
        () => {},
      );
  }
}

export async function move(session: SessionStore, to: Omit<Move, "session">, goal?: Goal) {
  await call("session.move", { session: session.view.id, ...to });
  await arrive(session, goal);
}

/** After a rewind of the conversation. */
export function takeBack(store: SessionStore, item: string, message: Rewound) {
  const session = store.view.id;
  return Promise.all([toComposer(session, message, { session, item }), arrive(store)]);
}

/** Takes a prompt back into the composer. A run is stopped for that. If files have changed since, it asks first. */
export async function withdraw(store: SessionStore, item: string, summarize = false) {
  const session = store.view.id;
  const [{ rewind }] = await Promise.all([import("./rewind"), isRunning(store) && stop(session)]);
  // Whatever is wrong with the history of files must not keep a message from being edited.
  const preview = await call("session.rewind", { session, item, files: true, preview: true }).catch(toastProblem);
  if (preview && preview.files.length + preview.conflicts.length + preview.uncovered.length > 0) {
    return openLoaded(import("./RewindDialog"), (views) =>
      createComponent(views.RewindDialog, { session: store, item, summarize, preview }),
    );
  }
  await rewind(store, { item, files: false, conversation: true, summarize });
}

/** Without an item, the whole branch is copied. */
export async function fork(session: string, item?: string) {
  const { id, ...message } = await call("session.fork", { session, item });
  showSession(id);
  toast(t(item ? "branches.forked" : "branches.cloned"));
  if (item) await toComposer(id, message, { session, item });
}
