// Prints the functions that a release server runs from its start until it rests, for crates/piazza/build.rs.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createHome, target } from "./home";
import { IDLE_MS } from "./measure/memory";
import { startPiazza } from "./piazza";

const [binaries, traced] = [join(target, "release"), join(target, "link-order")];
const trace = join(traced, "callgrind.out");
const valgrind = `valgrind --quiet --tool=callgrind --demangle=no --compress-strings=no --callgrind-out-file='${trace}'`;
mkdirSync(traced, { recursive: true });
writeFileSync(join(traced, "piazza"), `#!/bin/sh\nexec ${valgrind} '${binaries}/piazza' "$@"\n`, { mode: 0o755 });

await using home = await createHome(binaries);
{
  await using first = await startPiazza(binaries, home);
  await first.installPi();
}
{
  await using _server = await startPiazza(traced, home);
  await sleep(IDLE_MS);
}

// Link-time optimisation gives some symbols an ending.
const names = [...readFileSync(trace, "utf8").matchAll(/^fn=([A-Za-z_][\w$.]*)/gm)].map(([, name = ""]) =>
  name.replace(/\.llvm\.\d+$/, "*"),
);
if (!names.includes("sqlite3VdbeExec"))
  throw new Error("The binary has no symbols. `make release` builds one that has.");
console.log([...new Set(names)].sort().join("\n"));
