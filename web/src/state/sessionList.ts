import { type Accessor, createComputed, createMemo, createSignal, on } from "solid-js";
import { insist } from "../protocol/connection";
import type { ListSessions, SessionPage } from "../protocol/generated";
import { explain } from "../protocol/problem";
import { oneAtATime } from "../ui/oneAtATime";
import { revision } from "./hub";

const PAGE = 50;
const LONGEST_PAGE = 1000;

export type SessionList = ReturnType<typeof createSessionList>;

/**
 * The first so many sessions that `params` asks for, kept current. One request is under way at a time.
 * A `still` list keeps its rows in place once it has some and the index is complete.
 */
export function createSessionList(params: Accessor<ListSessions>, { first = PAGE, still = false } = {}) {
  const asked = createMemo(params, undefined, { equals: (a, b) => JSON.stringify(a) === JSON.stringify(b) });
  const [page, setPage] = createSignal<SessionPage & { for: ListSessions }>();
  const [failure, setFailure] = createSignal<string>();
  let wanted = first;

  /** From the top each time, since rows change places. */
  async function read() {
    const question = asked();
    let all: SessionPage | undefined;
    do {
      const known = all?.sessions ?? [];
      const limit = Math.min(wanted - known.length, LONGEST_PAGE);
      const more: SessionPage = await insist("session.list", { ...question, cursor: all?.next ?? undefined, limit });
      all = { ...more, sessions: [...known, ...more.sessions] };
    } while (all.next !== null && all.sessions.length < wanted && question === asked());
    setPage({ ...all, for: question });
    setFailure();
  }

  const reload = oneAtATime(() => read().catch((problem) => setFailure(explain(problem))));

  createComputed(
    on([asked, revision], ([question], before) => {
      if (question !== before?.[0]) wanted = first;
      else if (still && page()?.total && !page()?.indexing) return;
      void reload();
    }),
  );

  function loadMore() {
    wanted = (page()?.sessions.length ?? 0) + PAGE;
    void reload();
  }

  /** False while `page` is still the answer to earlier parameters. */
  const current = () => page()?.for === asked();
  return { page, current, failure, reload, loadMore };
}
