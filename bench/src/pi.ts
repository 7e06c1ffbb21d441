// Bare `pi --mode rpc`: the Pi and the Bun that Piazza pins, with nothing around them.
import { createHash } from "node:crypto";
import { EventEmitter } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type BarePi, next } from "./contender";
import { type Home, repository } from "./home";
import { launch } from "./process";

export type PiEvent = { type: string; assistantMessageEvent?: { type: string; delta?: string } };

/** The piece of the answer that an event carries, if any. */
export const textOf = ({ assistantMessageEvent: event }: PiEvent) =>
  event?.type === "text_delta" ? event.delta : undefined;

export function piCommand(home: Home): [bun: string, cli: string] {
  // Piazza names the folder after its lockfile, and earlier pins may lie beside it.
  const lockfile = readFileSync(join(repository, "crates/pi/runtime/package-lock.json"));
  const folder = `pi-${createHash("sha256").update(lockfile).digest("hex").slice(0, 12)}`;
  const modules = join(home.env.PIAZZA_RUNTIME_DIR ?? "", folder, "node_modules");
  const [bun = ""] = readdirSync(join(modules, "@oven"));
  const cli = join(modules, "@earendil-works/pi-coding-agent/dist/bundle/cli.js");
  return [join(modules, "@oven", bun, "bin/bun"), cli];
}

export async function startPi(home: Home): Promise<BarePi> {
  const [bun, cli] = piCommand(home);
  const child = launch(bun, [cli, "--mode", "rpc"], { cwd: home.project, env: home.env });

  const events = new EventEmitter();
  child.lines.on("line", (line) => {
    const event: PiEvent = JSON.parse(line);
    events.emit("data", Buffer.byteLength(line));
    if (textOf(event)) events.emit("text", textOf(event));
    if (event.type === "agent_settled") events.emit("end");
    if (event.type === "response") events.emit("response");
  });
  const send = async (command: object) => child.stdin.write(`${JSON.stringify(command)}\n`);
  await send({ type: "get_state" });
  await Promise.race([next(events, "data"), child.ended]);
  return {
    home,
    events,
    prompt: (message) => send({ type: "prompt", message }),
    async switchSession() {
      await Promise.all([next(events, "response"), send({ type: "new_session" })]);
    },
    [Symbol.asyncDispose]: child[Symbol.asyncDispose],
  };
}
