import { onCleanup } from "solid-js";
import { call } from "../../protocol/connection";
import type { Round, Rounds } from "../../protocol/generated";
import { createReachable } from "../../state/hosts";
import { revision } from "../../state/hub";
import { watchRevision } from "../../state/watch";
import { createLoad, type Load } from "../../ui/Loaded";

const PAGE = 50;

/** Data that is read again after a round, after a run, and on coming back from an editor in another window. */
export function createLive<T>(fetch: () => Promise<T>): Load<T> {
  const load = createLoad(fetch);
  let fresh = createReachable()();
  watchRevision(async () => {
    if (!fresh) await load.reload();
    fresh = false;
  }, revision);
  addEventListener("focus", load.reload);
  onCleanup(() => removeEventListener("focus", load.reload));
  return load;
}

/** The newest rounds: as many pages as were asked for, and as far back as the one that is `wanted`. */
export function createRounds(workspace: string, wanted: () => string | undefined) {
  let pages = 1;
  const load = createLive(async () => {
    const sought = wanted();
    const all: Rounds = await call("round.list", { workspace, limit: PAGE });
    const lacks = () => sought && !all.rounds.some(({ id }) => id === sought);
    for (let page = 1; all.earlier && (page < pages || lacks()); pages = Math.max(pages, ++page)) {
      const { rounds, earlier } = await call("round.list", { workspace, limit: PAGE, before: all.earlier });
      all.rounds.push(...rounds);
      all.earlier = earlier;
    }
    return { ...all, sought };
  });
  const list = (): Round[] => load.value()?.rounds ?? [];
  return {
    ...load,
    list,
    find: (id: string | undefined) => list().find((round) => round.id === id),
    earlier() {
      pages++;
      return load.reload();
    },
  };
}

export type RoundsLoad = ReturnType<typeof createRounds>;
