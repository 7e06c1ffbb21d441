// Many running sessions, each watched by many clients, and the memory that is left once their Pis have been ended.
import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Patch, Snapshot } from "../../../web/src/protocol/generated";
import { type Connection, next, type Piazza, receiveAnswer, type Server, type Session } from "../contender";
import { LIMIT_MS, memoryOfTree, peakMemory, quiet, sum, tree } from "../process";
import type { Measurement } from "../sample";
import { ANSWER, PACE } from "./cpu";
import { IDLE_MS } from "./memory";

const SESSIONS = 20;
const CLIENTS = 200;

const memoryOf = (server: Server) => sum(memoryOfTree(server.pid).map(({ megabytes }) => megabytes));

/** Node 20 has no `AsyncDisposableStack`. */
function disposables<One extends AsyncDisposable>() {
  const all: One[] = [];
  return {
    all,
    add(one: One) {
      all.push(one);
      return one;
    },
    async [Symbol.asyncDispose]() {
      for (const one of all) await one[Symbol.asyncDispose]();
    },
  };
}

/** Has all sessions stream at once. Returns the tree's memory as they come to their last word. */
async function runAll(server: Server, sessions: Session[], watchers: Session[]): Promise<number> {
  const steps = [{ text: "Go: " }, { wait: "begun" }, { text: ANSWER }, { text: "last" }, { wait: "read" }];
  await server.home.script(sessions.map(() => ({ steps, ...PACE })));
  const answers = Promise.all(watchers.map((watcher) => receiveAnswer(watcher, `Go: ${ANSWER}last`, 5 * LIMIT_MS)));
  for (const session of sessions) await Promise.all([next(session.events, "text"), session.prompt("Say a lot.")]);
  const atLastWord = sessions.map(async ({ events }) => {
    await new Promise<void>((resolve) => events.on("text", (text: string) => text.endsWith("last") && resolve()));
  });
  await server.home.open("begun");
  await Promise.race([Promise.all(atLastWord), answers]);
  const memory = memoryOf(server);
  await Promise.all([answers, server.home.open("read")]);
  return memory;
}

async function ofPiazza(server: Piazza) {
  await using clients = disposables<Connection>();
  const workspace = (await server.call("workspace.open", { path: server.home.project })).id;
  const ids = [];
  while (ids.length < SESSIONS) ids.push((await server.call("session.create", { workspace })).id);
  const watchers = [];
  let [patches, lost] = [0, 0];
  for (let client = 0; client < CLIENTS; client++) {
    const events = new EventEmitter();
    let seen: number | undefined;
    // A snapshot in the place of patches counts as their loss.
    events.on("snapshot", ({ seq }: Snapshot) => {
      [lost, seen] = [lost + seq - (seen ?? seq), seq];
    });
    events.on("patch", ({ seq }: Patch) => {
      [patches, lost, seen] = [patches + 1, lost + Math.abs(seq - 1 - (seen ?? 0)), seq];
    });
    watchers.push(await clients.add(await server.connect()).follow(ids[client % SESSIONS] ?? "", events));
  }
  const running = await runAll(server, watchers.slice(0, SESSIONS), watchers);

  await server.call("settings.write", { idleMinutes: 0.01 });
  // The server and its spare stay.
  for (const began = performance.now(); tree(server.pid).length > 2; await sleep(200)) {
    if (performance.now() - began > LIMIT_MS) throw new Error("The idle Pis were not ended.");
  }
  await sleep(IDLE_MS);
  return { patches, lost, running, peak: peakMemory(server.pid), after: memoryOf(server) };
}

async function ofPeer(server: Server) {
  await quiet();
  await sleep(IDLE_MS);
  const idle = memoryOf(server);
  await using sessions = disposables<Session>();
  while (sessions.all.length < SESSIONS) sessions.add(await server.newSession());
  return { idle, running: await runAll(server, sessions.all, sessions.all) };
}

export const crowd: Measurement = async (contenders) => {
  async function alone<Program extends Server, Figures>(
    start: () => Promise<Program>,
    measure: (server: Program) => Promise<Figures>,
  ) {
    await using server = await start();
    return await measure(server);
  }
  const piazza = await alone(contenders.piazza, ofPiazza);
  const peer = await alone(contenders.peer, ofPeer);
  return [
    { name: `Patches that ${CLIENTS} clients of ${SESSIONS} sessions got`, unit: "", piazza: piazza.patches },
    { name: "Patches lost", unit: "", piazza: piazza.lost, target: { atMost: 0 } },
    { name: "The server's peak memory (RSS)", unit: "MB", piazza: piazza.peak, target: { atMost: 100 } },
    { name: "The process tree while all run (PSS)", unit: "MB", piazza: piazza.running, peer: peer.running },
    {
      name: "The tree after eviction, beside the idle peer (PSS)",
      unit: "MB",
      piazza: piazza.after,
      peer: peer.idle,
      target: { peerOver: 1 },
    },
  ];
};
