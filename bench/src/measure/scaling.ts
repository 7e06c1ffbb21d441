import type { Size } from "../history/generate";
import type { Library } from "../history/library";
import { lists, newestPage, startAndList } from "../history/requests";
import { type Measurement, median, sample } from "../sample";
import type { Row } from "../table";

/** Sessions of 4 KB, so that many are quick to write and to index. The one that is opened has several pages. */
const FEW: Size = { sessions: 2000, exchanges: 1, longExchanges: 100, lines: 20 };
const MANY: Size = { ...FEW, sessions: 10 * FEW.sessions };
const LISTS_A_RUN = 20;
/** Leaves room for the noise in times of a few milliseconds. */
const SAME = 1.5;

async function visit(library: Library) {
  const first = await startAndList(library);
  await first[Symbol.asyncDispose]();

  await using reader = await startAndList(library);
  const read = await newestPage(reader);
  const list = median(await lists(reader, library.size, LISTS_A_RUN));
  return { restart: reader.firstPage, list, read, indexed: first.indexed };
}

export const scaling: Measurement = async (contenders, runs) => {
  await using few = await contenders.piazzaWith(FEW);
  await using many = await contenders.piazzaWith(MANY);
  const medians = await sample(runs, { few, many }, async (library) => {
    const figures = await visit(library);
    library.forget();
    return figures;
  });
  const rows = (name: string, ms: Record<"few" | "many", number>, atMost: number): Row[] => [
    { name: `${name}, ${MANY.sessions.toLocaleString("en")} small sessions`, unit: "ms", piazza: ms.many },
    { name: "The same ÷ that with a tenth of them", unit: "×", piazza: ms.many / ms.few, target: { atMost } },
  ];
  return [
    ...rows("First page of the list after a restart", medians("restart"), SAME),
    ...rows("First page of the list, warm", medians("list"), SAME),
    ...rows("Newest page of a session", medians("read"), SAME),
    ...rows("Everything indexed", medians("indexed"), 12),
  ];
};
