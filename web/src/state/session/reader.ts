// Which part of a transcript is being read. That is its live end, unless the user has jumped far back.
import { batch, createSignal } from "solid-js";
import { unwrap } from "solid-js/store";
import { insist } from "../../protocol/connection";
import type { Snapshot } from "../../protocol/generated";
import { isPartOf, join } from "./reducer";

type Page = Pick<Snapshot, "items" | "earlier" | "later">;

export type Goal = {
  /** An item, a node of the tree, or `start`. */
  item: string;
  /** What was searched for, to be marked. */
  words?: string[];
  /** Where its row goes, in pixels from the top. Such a row is not pointed out. */
  top?: number;
  /** A selector for what takes the focus in that row. */
  focus?: string;
};

export type Reader = ReturnType<typeof createReader>;

export function createReader(view: Snapshot, setLive: (page: Partial<Page>) => void, ready: Promise<void>) {
  const session = view.id;
  /** Items that do not reach the live ones. Patches pass them by. */
  const [past, setPast] = createSignal<Page>();
  /** Counts from 1, and rises when what is shown has nothing in common with what was. */
  const [visit, setVisit] = createSignal(1);
  /** Where the reader was last sent. Without a goal, to the end. */
  const [jump, setJump] = createSignal<{ goal?: Goal }>();
  /** Set while the find bar is open, and anew each time that it is asked for. */
  const [finding, setFinding] = createSignal<{ query: string }>();
  let latest = 0;

  const page = (): Page => past() ?? view;

  function show(part: Page) {
    const whole = join(part, unwrap(view));
    batch(() => {
      if (whole) setLive({ items: whole.items, earlier: whole.earlier });
      setPast(whole ? undefined : part);
    });
  }

  /** Adds the next page at that edge. Rejects with a `Problem`. */
  async function load(edge: "earlier" | "later") {
    const [cursor, during] = [page()[edge], visit()];
    if (cursor === null) return;
    const more = await insist("session.read", { session, [edge === "earlier" ? "before" : "after"]: cursor });
    // A jump, a new snapshot, or another call of this came first.
    if (page()[edge] !== cursor || visit() !== during) return;
    const { items, earlier, later } = unwrap(page());
    if (edge === "later") return show({ items: [...items, ...more.items], earlier, later: more.later });
    const longer = { items: [...more.items, ...items], earlier: more.earlier };
    if (past()) setPast({ ...longer, later });
    else setLive(longer);
  }

  const holds = ({ items, earlier }: Page, id: string) =>
    id === "start" ? earlier === null : items.some((item) => isPartOf(item, id));

  /** Shows an item, or the end. Rejects with a `conflict` for one on another branch. `anew` follows a change of branch. */
  async function go(goal?: Goal, anew = false) {
    const turn = ++latest;
    await ready;
    const near = !anew && (goal ? holds(page(), goal.item) : !past());
    const far =
      goal && !near && !holds(view, goal.item) && (await insist("session.read", { session, around: goal.item }));
    if (turn !== latest) return;
    batch(() => {
      if (far) show(far);
      else if (!near) setPast();
      if (!near) setVisit((count) => count + 1);
      setJump({ goal });
    });
  }

  /** Takes the marks off the last goal, and leaves the view where it is. */
  function unmark() {
    latest++;
    setJump();
  }

  return { page, live: () => !past(), visit, jump, load, go, unmark, finding, setFinding };
}
