// What a measurement can do with Piazza, the peer and bare Pi.
import { randomUUID } from "node:crypto";
import { type EventEmitter, once } from "node:events";
import { get } from "node:http";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, BrowserContext } from "playwright-core";
import type { Client, Versions } from "../../web/src/protocol/generated";
import type { Size } from "./history/generate";
import type { Library } from "./history/library";
import type { Home } from "./home";
import { LIMIT_MS, type Process } from "./process";

export type Session = AsyncDisposable & {
  home: Home;
  /** Emits `text` with each piece of an answer, `data` with each message's size, `end` after a run, and `error`. */
  events: EventEmitter;
  prompt(text: string): Promise<unknown>;
};

export type Server = AsyncDisposable & {
  home: Home;
  pid: number;
  /** From process start to the last byte of the first page. */
  startMs: number;
  /** The address that shows a new chat in the project. */
  chat: string;
  /** A browser profile with an empty cache that may use the app. */
  newProfile(browser: Browser): Promise<BrowserContext>;
  /** Creates a session and follows it, with the calls that the server's own page makes. */
  newSession(): Promise<Session>;
};

/** A client of Piazza's, on a WebSocket of its own. */
export type Connection = AsyncDisposable & {
  call: Client;
  /** The session's `events` also emit each `snapshot` and `patch`. */
  follow(session: string, events?: EventEmitter): Promise<Session>;
};

export type Piazza = Server & { call: Client; connect(): Promise<Connection>; installPi(): Promise<Versions> };

export type BarePi = Session & {
  /** Has it open a new session, as Piazza has its spare do. */
  switchSession(): Promise<void>;
};

export type Contenders = {
  piazza(): Promise<Piazza>;
  peer(): Promise<Server>;
  pi(): Promise<BarePi>;
  piazzaWith(history: Size): Promise<Library>;
  peerWith(history: Size): Promise<Library>;
  /** The folder of piazza and piazza-testkit. */
  binaries: string;
};

/** Starts a server on a free port, and asks for its first page until that comes. */
export async function serve(start: (port: string) => Process) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  const origin = `http://127.0.0.1:${port}`;

  const began = performance.now();
  const child = start(String(port));
  while (!(await Promise.race([answers(origin), child.ended]))) {
    if (performance.now() - began > LIMIT_MS) throw new Error(`${origin} served no page in ${LIMIT_MS / 1000} s.`);
    await sleep(2);
  }
  return { child, origin, startMs: performance.now() - began };
}

function answers(url: string): Promise<boolean> {
  return new Promise((resolve) => {
    const request = get(url, { agent: false, signal: AbortSignal.timeout(LIMIT_MS) }, (response) => {
      response.resume().on("end", () => resolve(response.statusCode === 200));
    });
    request.on("error", () => resolve(false));
  });
}

export const next = (events: EventEmitter, name: string, limitMs = LIMIT_MS) =>
  once(events, name, { signal: AbortSignal.timeout(limitMs) }).catch((cause) => {
    throw new Error(`The wait for a "${name}" event failed.`, { cause });
  });

/**
 * Scripts an answer that pauses after its first word, so that the end of the answer cannot push that word through
 * a buffer. Returns a function that prompts for it, sees the run to its end, and returns when the word arrived.
 */
export async function scriptFirstToken(home: Home) {
  const gate = randomUUID();
  await home.script([{ steps: [{ text: "First" }, { wait: gate }, { text: " token." }] }]);
  return async (session: Session): Promise<number> => {
    const first = next(session.events, "text").then(([text]) => ({ text, time: performance.now() }));
    const [{ text, time }] = await Promise.all([first, session.prompt("Say something.")]);
    if (text !== "First") throw new Error(`The answer began with "${text}", which is not what was scripted.`);
    await Promise.all([next(session.events, "end"), home.open(gate)]);
    return time;
  };
}

/** Resolves at the end of the run that is about to begin, and fails unless all of the answer came. */
export async function receiveAnswer({ events }: Session, expected: string, limitMs?: number) {
  let received = "";
  const add = (text: string) => {
    received += text;
  };
  events.on("text", add);
  await next(events, "text", limitMs);
  await next(events, "end", limitMs);
  events.off("text", add);
  if (received !== expected) throw new Error(`${received.length} of ${expected.length} characters were streamed.`);
}
