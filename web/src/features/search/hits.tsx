import type { SessionSummary } from "../../protocol/generated";
import { asProblem } from "../../protocol/problem";
import { chat, placeSession, showSession } from "../../state/navigation";
import { openLoaded } from "../../state/overlay";
import type { Goal } from "../../state/session/reader";
import type { SessionStore } from "../../state/session/store";

export const snippet = (pieces: string[]) => pieces.map((piece, index) => (index % 2 ? <mark>{piece}</mark> : piece));

/** Shows an item in the transcript, or in the tree if it is on another branch. */
export async function reveal(session: SessionStore, goal: Goal) {
  try {
    await session.reader.go(goal);
  } catch (problem) {
    if (asProblem(problem).code !== "conflict") throw problem;
    if (session === chat()?.session())
      openLoaded(import("../branches/Tree"), (views) => <views.Tree session={session} around={goal.item} />);
  }
}

export function openHit({ id, workspace, title, hit }: SessionSummary) {
  placeSession({ id, workspace, title });
  showSession(id);
  const session = chat()?.session();
  return hit && session && reveal(session, { item: hit.item, words: hit.snippet.filter((_, index) => index % 2) });
}
