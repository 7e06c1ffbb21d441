import { createEffect, createMemo, on } from "solid-js";
import { call, insist } from "../../protocol/connection";
import type { Marks } from "../../protocol/generated";
import { chat, sessionId } from "../../state/navigation";
import { lookedAt } from "../notices/presence";

/** The session that the user has marked as unread while it shows. It stays so until it is shown again. */
let kept: string | undefined;

export function mark(session: string, marks: Partial<Marks>) {
  if (marks.unread && session === sessionId()) kept = session;
  return call("session.mark", { session, ...marks });
}

/** Takes the unread mark off the session that is being looked at. */
export function watchUnread() {
  const shown = createMemo(sessionId);
  const unread = createMemo(() => lookedAt() && chat()?.session()?.view.marks.unread);
  createEffect(
    on([shown, unread], ([session, unread]) => {
      if (session !== kept) kept = undefined;
      // Nobody asked for this, so a failure only leaves the mark.
      if (session && unread && !kept) insist("session.mark", { session, unread: false }).catch(() => {});
    }),
  );
}
