// Joins an xterm to a shell in the hub: output one way, keys and the size the other.
import type { Terminal } from "@xterm/xterm";
import { decodeBase64 } from "../../protocol/base64";
import { call, insist } from "../../protocol/connection";
import { asProblem } from "../../protocol/problem";
import { toastProblem } from "../../ui/toast";

/** How much output the hub keeps. */
const KEPT_BYTES = 2 ** 20;
const CHUNK_BYTES = 32 * 1024;
/** Long enough for a program to notice a size before the next one comes. */
const NUDGE_MS = 100;

/** `modify` may change what was typed. */
export function createLink(id: string, terminal: Terminal, modify: (text: string) => string) {
  let restoring = false;
  let stopped = false;

  function send(bytes: Uint8Array) {
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
      const data = btoa(String.fromCharCode(...bytes.subarray(start, start + CHUNK_BYTES)));
      // Never sent again, since a key must not be typed twice. `follow` reports a shell that is gone.
      call("terminal.write", { id, data }).catch((problem) => {
        if (asProblem(problem).code !== "notFound") toastProblem(problem);
      });
    }
  }
  const type = (text: string) => send(new TextEncoder().encode(modify(text)));

  // What xterm says during a replay answers questions of long ago. Only real keys get through then.
  terminal.onData((text) => restoring || type(text));
  terminal.onKey(({ key }) => restoring && type(key));
  terminal.onBinary((text) => send(Uint8Array.from(text, (letter) => letter.charCodeAt(0))));

  function resize(rows = terminal.rows) {
    if (!stopped) insist("terminal.resize", { id, columns: terminal.cols, rows }).catch(() => {});
  }
  terminal.onResize(() => resize());

  const show = (data: string) => new Promise<void>((parsed) => terminal.write(decodeBase64(data), parsed));

  async function restore(data: string, offset: number) {
    restoring = true;
    terminal.reset();
    await show(data);
    restoring = false;
    // A full-screen program paints all anew when its size changes. In a long record, its start may be lost.
    if (terminal.buffer.active.type === "normal" && offset <= KEPT_BYTES) return;
    resize(terminal.rows + 1);
    setTimeout(() => resize(), NUDGE_MS);
  }

  /** Shows the output until the shell ends, and returns its exit code. Undefined means that `stop` came first. */
  async function follow(): Promise<number | undefined> {
    resize();
    for (let after: number | undefined; !stopped; ) {
      const { data, offset, replay, exitCode } = await insist("terminal.read", { id, after });
      if (stopped) break;
      // Reading on only once this is parsed keeps a flood of output from piling up in the page.
      await (replay ? restore(data, offset) : show(data));
      if (exitCode !== null) return exitCode;
      after = offset;
    }
  }

  function stop() {
    stopped = true;
  }

  return { follow, resize, stop };
}
