// Starts and ends processes, and reads their memory and CPU time from Linux's /proc.
import { type ChildProcess, type SpawnOptionsWithoutStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

/** Every wait gives up after this long. */
export const LIMIT_MS = 60_000;
/** Longer than Piazza waits before it starts a spare. */
const QUIET_MS = 600;
/** A tick is 10 ms of CPU time. */
const QUIET_TICKS = 2;

const running = new Set<ChildProcess>();
process.on("exit", () => {
  for (const child of running) child.kill();
});

export type Process = ReturnType<typeof launch>;

export function launch(program: string, args: string[], options: SpawnOptionsWithoutStdio) {
  const child = spawn(program, args, options);
  if (!options.detached) running.add(child);
  let errors = "";
  child.stderr.on("data", (chunk) => {
    errors += chunk;
  });
  const closed = once(child, "close").finally(() => running.delete(child));
  const ended = closed.then(() => Promise.reject(new Error(`${program} ended: ${errors}`)));
  ended.catch(() => {});
  return {
    pid: child.pid ?? 0,
    stdin: child.stdin,
    stdout: child.stdout,
    lines: createInterface(child.stdout),
    /** Rejects when the process ends, so that a wait can race it. */
    ended,
    async [Symbol.asyncDispose]() {
      child.kill();
      await closed;
    },
  };
}

export function onPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Empty for a process that has ended. */
function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

function descendants(root: number): { pid: number; ticks: number }[] {
  const pids = readdirSync("/proc").map(Number).filter(Number.isInteger);
  const all = pids.map((pid) => {
    const fields = read(pid, "stat")
      .replace(/^.*\) /s, "")
      .split(" ")
      .map(Number);
    // User and system time, its own and that of the children that it has waited for.
    return { pid, parent: fields[1], ticks: sum(fields.slice(11, 15)) };
  });
  const under = (pid: number): typeof all =>
    all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...under(child.pid)]);
  return under(root);
}

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** A process and its descendants. */
export const tree = (root: number) => [root, ...descendants(root).map(({ pid }) => pid)];

const megabytes = (pid: number, file: string, field: string) =>
  (Number(read(pid, file).match(new RegExp(`^${field}:\\s+(\\d+)`, "m"))?.[1] ?? 0) * 1024) / 1e6;

/** The proportional set size in MB of a process and of each of its descendants. */
export const memoryOfTree = (root: number) =>
  tree(root).map((pid) => ({ megabytes: megabytes(pid, "smaps_rollup", "Pss") }));

/** The largest resident set size in MB that a process has had. */
export const peakMemory = (pid: number) => megabytes(pid, "status", "VmHWM");

/** The CPU time in ms that each of some processes takes while `work` goes on. */
export async function cpuDuring(pids: number[], work: () => Promise<unknown>): Promise<number[]> {
  // Only a thread's time is given finely, and it goes with the thread. So it is read again and again.
  const look = (pid: number, times = new Map<string, number>()) => {
    for (const thread of readdirSync(`/proc/${pid}/task`)) {
      const nanoseconds = Number.parseInt(read(pid, `task/${thread}/schedstat`), 10);
      if (nanoseconds) times.set(thread, nanoseconds / 1e6);
    }
    return times;
  };
  const all = pids.map((pid) => ({ pid, times: look(pid) }));
  const totals = () => all.map(({ pid, times }) => sum([...look(pid, times).values()]));
  const [before, timer] = [totals(), setInterval(totals, 1000)];
  await work().finally(() => clearInterval(timer));
  return totals().map((total, index) => total - (before[index] ?? 0));
}

/** Waits until all that the benchmark has started is idle, so that no try pays for the one before. */
export async function quiet() {
  const ticks = () => sum(descendants(process.pid).map((one) => one.ticks));
  for (let waited = 0; waited < LIMIT_MS; waited += QUIET_MS) {
    const before = ticks();
    await sleep(QUIET_MS);
    if (Math.abs(ticks() - before) <= QUIET_TICKS) return;
  }
  throw new Error(`The servers or the browser were still busy after ${LIMIT_MS / 1000} s.`);
}
