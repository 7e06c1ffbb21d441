import { setTimeout as sleep } from "node:timers/promises";
import { memoryOfTree, quiet, sum } from "../process";
import { type Measurement, sample } from "../sample";

/** Garbage collectors give back what a start took only after some seconds without work. */
export const IDLE_MS = 20_000;

// No other Pi runs meanwhile, because PSS divides a shared page among the processes that map it.
export const memory: Measurement = async ({ piazza, peer }, runs) => {
  const medians = await sample(runs, { piazza, peer }, async (startServer) => {
    await using server = await startServer();
    await quiet();
    await sleep(IDLE_MS);
    const tree = memoryOfTree(server.pid);
    const total = (processes: typeof tree) => sum(processes.map(({ megabytes }) => megabytes));
    // The peer runs Pi inside its server, so for it the two figures are the same.
    const alone = startServer === piazza ? tree.slice(0, 1) : tree;
    if (startServer === piazza && tree.length === 1) throw new Error("Piazza has no spare Pi to measure.");
    return { alone: total(alone), all: total(tree) };
  });
  return [
    { name: "Idle memory (PSS), server", unit: "MB", ...medians("alone"), target: { peerOver: 10 } },
    { name: "Idle memory (PSS), with Piazza's warm spare", unit: "MB", ...medians("all") },
  ];
};
