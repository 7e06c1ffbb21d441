import type { Browser } from "playwright-core";
import { openBrowser } from "../browser";
import { HEAVY } from "../history/generate";
import type { Library } from "../history/library";
import { newestPage, searchCommon, searchRare, startAndList } from "../history/requests";
import { jumpToFirst, scrollToFirst, showLastAnswer } from "../history/screen";
import { memoryOfTree, quiet, sum } from "../process";
import { type Measurement, sample } from "../sample";

const SCROLL_LIMIT_MS = 45_000;

/** A first start, then a restart in which a user opens the long session, searches, and looks at it in a browser. */
async function visit(library: Library, browser: Browser, isPiazza: boolean) {
  const first = await startAndList(library);
  await first[Symbol.asyncDispose]();

  await using reader = await startAndList(library);
  const read = await newestPage(reader);
  await quiet();
  const rare = await searchRare(reader);
  const common = await searchCommon(reader, library.size);

  await using profile = await reader.newProfile(browser);
  const tab = await profile.newPage();
  const shown = await showLastAnswer(tab, reader);
  const jump = isPiazza ? await jumpToFirst(tab, reader) : Number.NaN;
  await quiet();
  const tree = memoryOfTree(reader.pid).map(({ megabytes }) => megabytes);
  const lists = { cold: first.firstPage, indexed: first.indexed, restart: reader.firstPage };
  // The peer runs Pi inside its server, so for it the two figures are the same.
  return { ...lists, read, rare, common, shown, jump, all: sum(tree), alone: sum(isPiazza ? tree.slice(0, 1) : tree) };
}

async function scrollUp(library: Library, browser: Browser) {
  await using reader = await startAndList(library);
  await using profile = await reader.newProfile(browser);
  const tab = await profile.newPage();
  await showLastAnswer(tab, reader);
  return await scrollToFirst(tab, reader, SCROLL_LIMIT_MS);
}

export const history: Measurement = async (contenders, runs) => {
  await using browser = await openBrowser();
  await using piazza = await contenders.piazzaWith(HEAVY);
  await using peer = await contenders.peerWith(HEAVY);
  const medians = await sample(runs, { piazza, peer }, async (library) => {
    const figures = await visit(library, browser, library === piazza);
    library.forget();
    return figures;
  });
  const scroll = await scrollUp(peer, browser);
  const searchTarget = { atMost: medians("rare").peer / 20 };
  return [
    { name: "First page of the list, no index yet", unit: "ms", ...medians("cold"), target: { peerOver: 10 } },
    { name: "The same after a restart", unit: "ms", ...medians("restart"), target: { peerOver: 50 } },
    {
      name: "Everything indexed for search",
      unit: "ms",
      piazza: medians("indexed").piazza,
      target: { atMost: 3 * medians("cold").peer },
    },
    { name: "Newest page of the long session", unit: "ms", ...medians("read"), target: { peerOver: 10 } },
    { name: "Navigation to its last answer on screen", unit: "ms", ...medians("shown"), target: { peerOver: 5 } },
    {
      name: `Jump to its first message${scroll.arrived ? "" : " (the peer was stopped on the way)"}`,
      unit: "ms",
      piazza: medians("jump").piazza,
      peer: scroll.ms,
      target: { atMost: medians("shown").piazza },
    },
    { name: "Search for a word of one old session", unit: "ms", ...medians("rare"), target: { peerOver: 20 } },
    { name: "Search for a word of every session", unit: "ms", ...medians("common"), target: searchTarget },
    { name: "The server's memory afterwards (PSS)", unit: "MB", ...medians("alone"), target: { peerOver: 8 } },
    { name: "The same with Piazza's warm spare", unit: "MB", ...medians("all") },
  ];
};
