// The server's CPU time while an answer streams, beside that of its Pi, and while nothing goes on.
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
  const medians = await sample(runs, { piazza: stream }, (measure) => measure());
  const [piazza, pi] = [medians("own").piazza, medians("pi").piazza];
  await sleep(IDLE_MS);
  const [idle = 0] = await cpuDuring([server.pid], () => sleep(MINUTE));
  return [
    { name: `CPU time for ${TOKENS.toLocaleString("en")} tokens at 100 a second`, unit: "ms", piazza, pi },
    { name: "The server's ÷ its Pi's", unit: "×", piazza: piazza / pi, target: { atMost: 0.1 } },
    {
      name: "Its share of a core in an idle minute",
      unit: "%",
      piazza: (100 * idle) / MINUTE,
      target: { atMost: 0.01 },
    },
  ];
};
