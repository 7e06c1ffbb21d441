import { createMemo, createRoot } from "solid-js";
import type { SessionSummary, State } from "../protocol/generated";
import { hub, liveSession } from "./hub";
import { createSessionList } from "./sessionList";

/** A finished session that the hub no longer has open is only in the list. */
export const unreadList = createRoot(() => createSessionList(() => ({ filter: "unread" })));

const inState = (wanted: State) => hub.sessions.filter(({ state }) => state === wanted);

function finished(): SessionSummary[] {
  const closed = unreadList.page()?.sessions.filter(({ id }) => !liveSession(id)) ?? [];
  return [...inState("idle"), ...closed]
    .filter(({ unread, archived }) => unread && !archived)
    .sort((a, b) => b.updatedAt - a.updatedAt);
}

/** The sessions of all workspaces that have something for the user. Each is in one group. */
export const inbox = createRoot(() => ({
  waiting: createMemo(() => inState("waiting")),
  failed: createMemo(() => inState("held")),
  finished: createMemo(finished),
  running: createMemo(() => inState("running")),
}));

export type Group = keyof typeof inbox;

export const inboxCount = () => inbox.waiting().length + inbox.failed().length + inbox.finished().length;
