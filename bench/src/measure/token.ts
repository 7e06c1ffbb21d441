import { setTimeout as sleep } from "node:timers/promises";
import { type Session, scriptFirstToken } from "../contender";
import type { Home } from "../home";
import { quiet } from "../process";
import { type Measurement, sample } from "../sample";

const NEW_TRIES_A_RUN = 3;
/** A few milliseconds show only over many tries. */
const LIVE_TRIES_A_RUN = 20;
/** Lets the run before finish writing its files. */
const LIVE_PAUSE_MS = 50;

async function firstToken(home: Home, begin: () => Promise<Session>) {
  const ask = await scriptFirstToken(home);
  await quiet();
  const began = performance.now();
  await using session = await begin();
  return { ms: (await ask(session)) - began };
}

export const newSession: Measurement = async (contenders, runs) => {
  await using piazza = await contenders.piazza();
  await using peer = await contenders.peer();
  const subjects = {
    piazza: () => firstToken(piazza.home, piazza.newSession),
    peer: () => firstToken(peer.home, peer.newSession),
    async pi() {
      const pi = await contenders.pi();
      return firstToken(pi.home, () => pi.switchSession().then(() => pi));
    },
  };
  const ms = (await sample(runs * NEW_TRIES_A_RUN, subjects, (measure) => measure()))("ms");
  return [{ name: "Send to first token, new session", unit: "ms", ...ms, target: { peerOver: 3 } }];
};

export const liveSession: Measurement = async (contenders, runs) => {
  await using piazzaServer = await contenders.piazza();
  await using peerServer = await contenders.peer();
  await using piazza = await piazzaServer.newSession();
  await using peer = await peerServer.newSession();
  await using pi = await contenders.pi();
  // A first prompt makes Piazza replace its spare, which must be over before the timing begins.
  for (const session of [piazza, peer, pi]) await (await scriptFirstToken(session.home))(session);
  await quiet();
  const medians = await sample(runs * LIVE_TRIES_A_RUN, { piazza, peer, pi }, async (session) => {
    const ask = await scriptFirstToken(session.home);
    await sleep(LIVE_PAUSE_MS);
    const began = performance.now();
    return { ms: (await ask(session)) - began };
  });
  const ms = medians("ms");
  const added = { piazza: ms.piazza - ms.pi, peer: ms.peer - ms.pi };
  return [
    { name: "Send to first token, live session", unit: "ms", ...ms },
    { name: "Delay added to bare Pi's first token", unit: "ms", ...added, target: { atMost: 5 } },
  ];
};
