// Lists the functions that a release server runs from its start until it rests, for crates/piazza/build.rs.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createHome, repository, target } from "./home";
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

const symbols = execFileSync("nm", ["--just-symbols", join(binaries, "piazza")], { encoding: "utf8", maxBuffer: 1e8 });
if (!symbols) throw new Error("The binary has no symbols. `make link-order` builds one that has.");
const run = new Set([...readFileSync(trace, "utf8").matchAll(/^fn=([\w$.]+)/gm)].map(([, name]) => name));
// A Rust symbol ends in a hash, which changes with every build. The start of a long one is enough to tell it by.
const pattern = (name: string) => name.replace(/17h[0-9a-f]{16}E.*/, "17h*").replace(/^(.{64}).+/, "$1*");
const own = symbols.split("\n").filter((name) => run.has(name));
writeFileSync(
  join(repository, "crates/piazza/link-order.txt"),
  `${[...new Set(own.map(pattern))].sort().join("\n")}\n`,
);
