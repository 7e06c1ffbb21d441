// Measures Piazza beside the peer and bare Pi. A whole run with release binaries writes docs/performance.md.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { availableParallelism, cpus, loadavg, machine, totalmem, type } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { openBrowser } from "./browser";
import type { Contenders } from "./contender";
import { createLibrary } from "./history/library";
import { peerProgram } from "./history/peer";
import { piazzaProgram } from "./history/piazza";
import { createHome, target } from "./home";
import { bytes } from "./measure/bytes";
import { command } from "./measure/command";
import { cpu } from "./measure/cpu";
import { crowd } from "./measure/crowd";
import { diff } from "./measure/diff";
import { files, findRipgrep } from "./measure/files";
import { history } from "./measure/history";
import { hosts } from "./measure/hosts";
import { memory } from "./measure/memory";
import { page } from "./measure/page";
import { reducer } from "./measure/reducer";
import { rounds } from "./measure/rounds";
import { scaling } from "./measure/scaling";
import { screenshot } from "./measure/screenshot";
import { start } from "./measure/start";
import { streamingPage } from "./measure/streamingPage";
import { liveSession, newSession } from "./measure/token";
import { tui } from "./measure/tui";
import { installPeer, nodeVersion, PEER, startPeer } from "./peer";
import { startPi } from "./pi";
import { startPiazza } from "./piazza";
import { requirePlaces, writeReport } from "./report";
import { isMet, type Row, table } from "./table";

const measurements = {
  start,
  page,
  memory,
  "new-session": newSession,
  "live-session": liveSession,
  bytes,
  "streaming-page": streamingPage,
  cpu,
  crowd,
  command,
  tui,
  reducer,
  history,
  scaling,
  hosts,
  rounds,
  files,
  diff,
  screenshot,
};

function readArguments() {
  const names = Object.keys(measurements);
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { profile: { type: "string", default: "release" }, runs: { type: "string", default: "3" } },
  });
  const runs = Number(values.runs);
  if (!Number.isInteger(runs) || runs < 1) throw new Error(`--runs takes a whole number from 1, not "${values.runs}".`);
  const unknown = positionals.find((name) => !names.includes(name));
  if (unknown) throw new Error(`No measurement is called "${unknown}". Choose from ${names.join(", ")}.`);
  const isAll = positionals.length === 0;
  return {
    runs,
    profile: values.profile,
    chosen: isAll ? names : positionals,
    writes: isAll && values.profile === "release",
  };
}

async function main() {
  const { runs, profile, chosen, writes } = readArguments();
  if (writes) requirePlaces(chosen);
  if (type() !== "Linux") throw new Error("The benchmark reads memory and CPU time from /proc, so it needs Linux.");
  const binaries = join(target, profile);
  const missing = ["piazza", "piazza-testkit"].map((name) => join(binaries, name)).find((file) => !existsSync(file));
  if (missing) throw new Error(`${missing} is missing. \`make bench\` builds the release binaries.`);
  const load = loadavg()[0]?.toFixed(1);
  // Now, so that a missing ripgrep does not end the run after all the other measurements.
  const ripgrep = chosen.includes("files") && execFileSync(findRipgrep(), ["--version"], { encoding: "utf8" });
  const node = installPeer();

  const versions = [];
  {
    await using home = await createHome(binaries);
    await using server = await startPiazza(binaries, home);
    const { piazza, pi, runtime } = await server.installPi();
    versions.push(
      `Piazza ${piazza} (${profile}) with Pi ${pi} on ${runtime}`,
      `\`${PEER}\` on Node ${nodeVersion(node)}`,
    );
  }
  if (["page", "streaming-page", "history", "diff", "screenshot"].some((name) => chosen.includes(name))) {
    await using browser = await openBrowser();
    versions.push(`Chromium ${browser.version()}`);
  }
  if (ripgrep) versions.push(ripgrep.split(/\s/, 2).join(" "));

  const rows: Row[] = [];
  const tables: Record<string, string> = {};
  for (const [name, measure] of Object.entries(measurements).filter(([name]) => chosen.includes(name))) {
    console.error(`Measuring ${name}`);
    // New homes keep one measurement's sessions out of the next.
    await using piazzaHome = await createHome(binaries);
    await using peerHome = await createHome(binaries);
    await using piHome = await createHome(binaries);
    const contenders: Contenders = {
      binaries,
      piazza: () => startPiazza(binaries, piazzaHome),
      peer: () => startPeer(node, peerHome),
      pi: () => startPi(piHome),
      piazzaWith: (size) => createLibrary(binaries, size, (home) => piazzaProgram(binaries, home)),
      peerWith: (size) => createLibrary(binaries, size, (home) => peerProgram(node, home)),
    };
    const own = await measure(contenders, runs);
    rows.push(...own);
    tables[name] = table(own);
    console.log(`${tables[name]}\n`);
  }

  const hardware = `${cpus()[0]?.model}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  const results = rows.map(isMet).filter((result) => result !== undefined);
  const summary = [
    `- Hardware: ${hardware}, Linux ${machine()}; load average ${load} at the start.`,
    `- Software: ${versions.join("; ")}.`,
    `- Runs: ${runs}. Targets met: ${results.filter(Boolean).length} of ${results.length}.`,
  ].join("\n");
  console.log(summary);
  if (writes) writeReport({ ...tables, summary });
}

// Leaving through `exit` ends the processes that are still running.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
await main().catch((error) => {
  console.error(error.cause || error.suppressed ? error : error.message);
  process.exit(1);
});
