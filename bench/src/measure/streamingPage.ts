// Streams Markdown into the page of a session of 10,000 messages, while somebody types.
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { openBrowser } from "../browser";
import { next, type Session } from "../contender";
import { HEAVY, LAST_ANSWER, LONG, writeHistory } from "../history/generate";
import { createHome } from "../home";
import { startPi } from "../pi";
import { startPiazza } from "../piazza";
import { LIMIT_MS, quiet } from "../process";
import { type Measurement, sample } from "../sample";
import { markdownTokens, NUMBERED } from "../streaming/answer";
import { type Model, startModel } from "../streaming/model";

const SHORT = markdownTokens(8000);
const LONG_ANSWER = markdownTokens(100_000);
/** Tokens in each write of the long answer, which so takes 15 seconds. */
const LONG_STEP = 5;
const KEY_PAUSE_MS = 70;
const IDLE_KEYS = 40;
const FRAME_MS = 1000 / 60;

/** When the document first held each token, when the next frame ended, and each key's time to the end of its frame. */
type Seen = { held: number[]; drawn: number[]; keys: number[] };

declare global {
  interface Window {
    seen: Seen;
  }
}

const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;

/** Runs in the page, and fills `window.seen`. */
function watch(numbered: RegExp) {
  window.seen = { held: [], drawn: [], keys: [] };
  /** What the next frame will show, and what the frames that are being drawn do. */
  let due: ((end: number) => void)[] = [];
  const drawing: (typeof due)[] = [];
  // A message that is posted during a frame arrives once the frame is drawn.
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    for (const note of drawing.shift() ?? []) note(performance.now());
  };
  // A method, because tsx wraps a named function in a helper that the page lacks.
  const frame = {
    atEnd(note: (end: number) => void) {
      if (due.push(note) > 1) return;
      requestAnimationFrame(() => {
        port2.postMessage(drawing.push(due));
        due = [];
      });
    },
  };
  new MutationObserver((changes) => {
    const now = performance.now();
    const { held, drawn } = window.seen;
    const changed = changes.flatMap((one) => (one.type === "childList" ? [...one.addedNodes] : one.target));
    for (const [, digits] of changed.flatMap((node) => [...(node.textContent ?? "").matchAll(numbered)])) {
      const number = Number(digits);
      if (number in held) continue;
      held[number] = now;
      frame.atEnd((end) => (drawn[number] = end));
    }
  }).observe(document.querySelector("[role=log]") ?? document, { subtree: true, childList: true, characterData: true });
  addEventListener("keydown", ({ timeStamp }) => frame.atEnd((end) => window.seen.keys.push(end - timeStamp)), true);
}

/** What turns the page's clock into this process's. Its error can only make the page seem later. */
async function clockOffset(tab: Page): Promise<number> {
  const offsets = [];
  for (let tries = 0; tries < 30; tries++) {
    const there = await tab.evaluate(() => performance.now());
    offsets.push(performance.now() - there);
  }
  return Math.min(...offsets);
}

const forget = (tab: Page) => tab.evaluate(() => Object.assign(window.seen, { held: [], drawn: [], keys: [] }));

/** Types in the composer for as long as `goesOn`, and returns the time that each key took to show. */
async function type(tab: Page, goesOn: (typed: string) => boolean): Promise<number[]> {
  await tab.evaluate(() => window.seen.keys.splice(0));
  const sentence = "and then the next thing to do ";
  let typed = "";
  while (goesOn(typed)) {
    const key = sentence.charAt(typed.length % sentence.length);
    await tab.keyboard.type(key, { delay: KEY_PAUSE_MS });
    typed += key;
  }
  await tab.waitForFunction((count) => window.seen.keys.length === count, typed.length);
  const box = tab.locator("#message");
  if ((await box.inputValue()) !== typed) throw new Error("The composer does not hold what was typed.");
  const keys = await tab.evaluate(() => window.seen.keys);
  await box.clear();
  return keys;
}

/** Sends a message from the composer, and returns once the model has begun to answer. */
async function prompt(tab: Page, model: Model, tokens: string[], step: number) {
  await forget(tab);
  const answer = model.script(tokens, step);
  await tab.locator("#message").fill("Explain it all.");
  await tab.keyboard.press("Enter");
  await next(answer.events, "begun");
  return answer;
}

/** Waits until the last token is drawn and the run has ended. */
async function awaitEnd(tab: Page, tokens: string[]) {
  await tab.waitForFunction((last) => last in window.seen.drawn, tokens.length - 1, { polling: 250 });
  await tab.waitForFunction(() => document.querySelector("[role=log][aria-busy=false]"), null, { polling: 250 });
  await quiet();
}

async function expectWhole(tab: Page, tokens: string[]) {
  const text = await tab.evaluate(() => [...document.querySelectorAll("[data-row] .markdown")].at(-1)?.textContent);
  const shown = [...(text ?? "").matchAll(NUMBERED)].map(([, digits]) => Number(digits));
  if (shown.join() !== [...tokens.keys()].join()) throw new Error("The page does not show the whole answer.");
}

async function delays(tab: Page, model: Model) {
  const offset = await clockOffset(tab);
  const { written, events } = await prompt(tab, model, SHORT, 1);
  await next(events, "end");
  await awaitEnd(tab, SHORT);
  await expectWhole(tab, SHORT);
  const { held, drawn } = await tab.evaluate(() => window.seen);
  const since = (times: number[]) =>
    written.map((time, token) => (times[token] ?? Number.POSITIVE_INFINITY) + offset - time);
  return { held: percentile(since(held), 0.99), drawn: percentile(since(drawn), 0.99) };
}

type TraceEvent = { name: string; pid: number; tid: number; dur?: number; args?: { name?: string } };

function longestTask(trace: Buffer): number {
  const events: TraceEvent[] = JSON.parse(trace.toString()).traceEvents;
  const thread = ({ pid, tid }: TraceEvent) => `${pid} ${tid}`;
  const main = new Set(events.filter(({ args }) => args?.name === "CrRendererMain").map(thread));
  const tasks = events.filter((event) => event.name === "RunTask" && main.has(thread(event)));
  if (tasks.length === 0) throw new Error("Chromium's trace holds no task of the page.");
  return tasks.reduce((longest, { dur = 0 }) => Math.max(longest, dur), 0) / 1000;
}

async function longAnswer(browser: Browser, tab: Page, model: Model) {
  await browser.startTracing(tab, { categories: ["disabled-by-default-devtools.timeline"] });
  const idleKeys = await type(tab, (typed) => typed.length < IDLE_KEYS);
  const { written } = await prompt(tab, model, LONG_ANSWER, LONG_STEP);
  const keys = await type(tab, () => written.length < LONG_ANSWER.length);
  await awaitEnd(tab, LONG_ANSWER);
  const task = longestTask(await browser.stopTracing());
  await expectWhole(tab, LONG_ANSWER);
  return { task, key: percentile(keys, 0.95), idleKey: percentile(idleKeys, 0.95) };
}

/** From the model's byte to Pi's standard output. */
async function delayOfPi(pi: Session, model: Model) {
  const heard: number[] = [];
  const hear = (text: string) => heard.push(...Array.from(text.matchAll(NUMBERED), () => performance.now()));
  const { written } = model.script(SHORT, 1);
  pi.events.on("text", hear);
  await Promise.all([next(pi.events, "end"), pi.prompt("Explain it all.")]);
  pi.events.off("text", hear);
  if (heard.length !== SHORT.length) throw new Error("Bare Pi did not give the whole answer.");
  const delays = heard.map((time, token) => time - (written[token] ?? 0));
  return percentile(delays, 0.99);
}

export const streamingPage: Measurement = async ({ binaries }, runs) => {
  await using browser = await openBrowser();
  let longest = 0;
  const medians = await sample(runs, { piazza: binaries }, async () => {
    // A home for each try, so that each finds the session as it was generated.
    await using home = await createHome(binaries);
    await using model = await startModel(home);
    writeHistory(join(home.home, ".pi/agent"), join(home.home, "projects"), { ...HEAVY, sessions: 0 });
    await using pi = await startPi(home);
    const bare = await delayOfPi(pi, model);

    await using server = await startPiazza(binaries, home);
    await using profile = await server.newProfile(browser);
    profile.setDefaultTimeout(LIMIT_MS);
    const tab = await profile.newPage();
    await tab.setViewportSize({ width: 1440, height: 900 });
    await tab.goto(new URL(`/s/${LONG}`, server.chat).href);
    await tab.getByRole("log").getByText(LAST_ANSWER).waitFor();
    await tab.evaluate(watch, NUMBERED);
    await tab.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    await quiet();
    const figures = { bare, ...(await delays(tab, model)), ...(await longAnswer(browser, tab, model)) };
    longest = Math.max(longest, figures.task);
    return figures;
  });

  const idleKey = medians("idleKey").piazza;
  return [
    {
      name: "Model's byte to the token in the page's DOM, 99th percentile",
      unit: "ms",
      ...medians("held"),
      pi: medians("bare").piazza,
      target: { atMost: 25 },
    },
    { name: "The same to the end of the frame that draws it", unit: "ms", ...medians("drawn") },
    {
      name: "Longest task while 100 KB stream into 10,000 messages",
      unit: "ms",
      piazza: longest,
      target: { atMost: 50 },
    },
    {
      name: "Key to the end of its frame meanwhile, 95th percentile",
      unit: "ms",
      ...medians("key"),
      target: { atMost: idleKey + FRAME_MS },
    },
    { name: "The same in the idle session", unit: "ms", piazza: idleKey },
  ];
};
