// The server's CPU time while an answer streams, beside that of its Pi, and while nothing goes on.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { receiveAnswer } from "../contender";
import { cpuDuring, quiet, tree } from "../process";
import { type Measurement, sample } from "../sample";
import { IDLE_MS } from "./memory";

const TOKENS = 1000;
const MINUTE = 60_000;
/** A token of four letters every 10 ms. The model's timer is up to a millisecond late. */
export const PACE = { chunk: 4, paceMs: 9 };
export const ANSWER = "The agent writes on.".repeat(TOKENS / 5);

/** What the system charges for any relay: `cat` from a pipe to a TCP socket, woken only for every second token. */
async function bareRelay() {
  const listener = createServer((client) => client.resume()).listen(0, "127.0.0.1");
  await once(listener, "listening");
  const socket = connect({ host: "127.0.0.1", port: (listener.address() as AddressInfo).port, noDelay: true });
  await once(socket, "connect");
  const cat = spawn("cat", { stdio: ["pipe", socket, "inherit"] });
  await quiet();
  const [own = 0] = await cpuDuring([cat.pid ?? 0], async () => {
    for (let sent = 0; sent < TOKENS; sent += 2) await sleep(20).then(() => cat.stdin.write("word".repeat(2)));
  });
  cat.stdin.end();
  await once(cat, "close");
  socket.destroy();
  listener.close();
  return { own, pi: 0 };
}

export const cpu: Measurement = async (contenders, runs) => {
  await using server = await contenders.piazza();
  await using session = await server.newSession();
  async function stream() {
    await server.home.script([{ steps: [{ text: ANSWER }], ...PACE }]);
    await quiet();
    const run = () => Promise.all([receiveAnswer(session, ANSWER), session.prompt("Say a lot.")]);
    const [own = 0, ...others] = await cpuDuring(tree(server.pid), run);
    // The spare is among them, and does nothing.
    return { own, pi: Math.max(...others) };
  }
  const medians = await sample(runs, { piazza: stream, relay: bareRelay }, (measure) => measure());
  const [piazza, pi] = [medians("own").piazza, medians("pi").piazza];
  await sleep(IDLE_MS);
  const [idle = 0] = await cpuDuring([server.pid], () => sleep(MINUTE));
  return [
    { name: `CPU time for ${TOKENS.toLocaleString("en")} tokens at 100 a second`, unit: "ms", piazza, pi },
    { name: "The server's ÷ its Pi's", unit: "×", piazza: piazza / pi, target: { atMost: 0.1 } },
    { name: "The same for `cat`, woken half as often", unit: "×", piazza: medians("own").relay / pi },
    {
      name: "The server's share of a core in an idle minute",
      unit: "%",
      piazza: (100 * idle) / MINUTE,
      target: { atMost: 0.01 },
    },
  ];
};
