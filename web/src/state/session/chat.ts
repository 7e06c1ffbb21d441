import { type Accessor, batch, createSignal } from "solid-js";
import type { Problem, Snapshot } from "../../protocol/generated";
import { asProblem } from "../../protocol/problem";
import { type Draft, draftFor, unplacedDraft } from "./draft";
import { createOptions, type SessionOptions } from "./options";
import { createSessionStore, type SessionStore } from "./store";

/** What a tab shows. It takes typing from the start, even while the hub has yet to name its session. */
export type Chat = {
  session: Accessor<SessionStore | undefined>;
  /** The session's id. */
  id: Promise<string>;
  failure: Accessor<Problem | undefined>;
  draft: Accessor<Draft>;
  options: SessionOptions;
  /** Something was sent from this page, even if the session does not show it yet. */
  used: boolean;
};

export function createChat(source: string | Promise<string>, workspace?: string): Chat {
  const [session, setSession] = createSignal<SessionStore>();
  const [failure, setFailure] = createSignal<Problem>();

  function place(id: string) {
    batch(() => {
      draftFor(id).putBack(unplacedDraft(workspace).take());
      setSession(createSessionStore(id));
    });
    return id;
  }

  if (typeof source === "string") setSession(createSessionStore(source));
  const id = typeof source === "string" ? Promise.resolve(source) : source.then(place);
  id.catch((problem) => setFailure(asProblem(problem)));
  return {
    session,
    id,
    failure: () => failure() ?? session()?.failure(),
    draft() {
      const placed = session()?.view.id;
      return placed ? draftFor(placed) : unplacedDraft(workspace);
    },
    options: createOptions(id),
    used: false,
  };
}

export function isBusy(chat: Chat | undefined): boolean {
  const view = chat?.session()?.view;
  if (!view) return false;
  // A command of the user's own runs beside an idle Pi.
  const last = view.items.at(-1);
  return view.state === "running" || view.state === "waiting" || (last?.kind === "shell" && last.status === "running");
}

/** While something has to be set up, the next message would only fail in the same way. */
export const canSkip = (view: Snapshot | undefined) => view?.state === "held" && view.problem?.code !== "setup";
