// Times requests for the history, in milliseconds. A wrong answer fails the benchmark.
import { deepStrictEqual } from "node:assert";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { LIMIT_MS, quiet } from "../process";
import { COMMON_WORD, idOf, LAST_ANSWER, LONG, newestFirst, rareWord, type Size } from "./generate";
import type { Library, Listing, Reader } from "./library";

/** Piazza's page size. The peer sends all sessions at once. */
const PAGE = 50;
/** The peer stops searching at so many hits. */
const HITS = 30;
const OLD_SESSION = 7;

/** Asks for the list until `done`, and returns the time since the server was ready. */
async function listUntil(reader: Reader, what: string, pauseMs: number, done: (listing: Listing) => boolean) {
  for (;;) {
    const listing = await reader.list();
    const ms = performance.now() - reader.readyAt;
    if (done(listing)) return ms;
    if (ms > LIMIT_MS) {
      const got = JSON.stringify({ ...listing, ids: listing.ids.slice(0, PAGE) });
      throw new Error(`The list did not have ${what} after ${LIMIT_MS / 1000} s. It was ${got}.`);
    }
    await sleep(pauseMs);
  }
}

function hasFirstPage(size: Size) {
  const page = newestFirst(size).slice(0, PAGE);
  return ({ ids }: Listing) => isDeepStrictEqual(ids.slice(0, PAGE), page);
}

/** Starts a server, times its first correct page and the end of its indexing, and leaves it idle. */
export async function startAndList({ start, size }: Library) {
  const isFirstPage = hasFirstPage(size);
  const isWhole = ({ total, indexing }: Listing) => !indexing && total === size.sessions + 1;
  await quiet();
  const reader = await start();
  let whole = false;
  const firstPage = await listUntil(reader, "the newest sessions", 2, (listing) => {
    whole = isWhole(listing);
    return isFirstPage(listing);
  });
  // Less often, so that the asking takes little from the indexing.
  const indexed = whole ? firstPage : await listUntil(reader, "all sessions", 20, isWhole);
  await quiet();
  return Object.assign(reader, { firstPage, indexed });
}

async function timed<Answer>(ask: () => Promise<Answer>): Promise<[ms: number, answer: Answer]> {
  const began = performance.now();
  const answer = await ask();
  return [performance.now() - began, answer];
}

export async function lists(reader: Reader, size: Size, count: number) {
  // Once, since its garbage grows with the history, and would be collected during the next try.
  const isFirstPage = hasFirstPage(size);
  await quiet();
  const times = [];
  while (times.length < count) {
    const [ms, listing] = await timed(reader.list);
    if (!isFirstPage(listing)) throw new Error(`The list begins with ${listing.ids.slice(0, PAGE)}.`);
    times.push(ms);
  }
  return times;
}

export async function newestPage(reader: Reader) {
  const [ms, last] = await timed(() => reader.readLast(LONG));
  deepStrictEqual(last, LAST_ANSWER);
  return ms;
}

export async function searchRare(reader: Reader) {
  const [ms, { hits, gaveUp }] = await timed(() => reader.search(rareWord(OLD_SESSION)));
  // The peer does not look so far back, and says so.
  deepStrictEqual(hits, gaveUp ? [] : [{ session: idOf(OLD_SESSION), match: rareWord(OLD_SESSION) }]);
  return ms;
}

export async function searchCommon(reader: Reader, size: Size) {
  const [ms, { hits }] = await timed(() => reader.search(COMMON_WORD));
  const expected = newestFirst(size).map((session) => ({ session, match: COMMON_WORD }));
  deepStrictEqual(hits.slice(0, HITS), expected.slice(0, HITS));
  return ms;
}
