// Keeps what is shown in step with the disk. The hub takes one list of paths for each workspace, which is made here.

import { createEffect, on, onCleanup } from "solid-js";
import { call, onNotification, onOpen } from "../protocol/connection";
import { createReachable } from "./hosts";
import { hub } from "./hub";
import { readWorkspace } from "./workspaces";

type Watcher = { workspace: string; path: string; read: () => void };

const MOST_PATHS = 1000;
const PAUSE_MS = 100;
const watchers = new Set<Watcher>();
const due = new Set<string>();

const watchersIn = (workspace: string) => [...watchers].filter((one) => one.workspace === workspace);

function resubscribe(workspace: string) {
  if (due.has(workspace)) return;
  due.add(workspace);
  queueMicrotask(async () => {
    due.delete(workspace);
    const all = watchersIn(workspace);
    const paths = [...new Set(all.map(({ path }) => path))].slice(-MOST_PATHS);
    // Whatever makes this fail makes the reads fail too, and those say why.
    await call("file.watch", { workspace, paths }).catch(() => {});
    // Read only now, so that no change falls between the read and the watch.
    for (const one of all) if (watchers.has(one)) one.read();
  });
}

onOpen(() => {
  for (const { workspace } of watchers) resubscribe(workspace);
});

onNotification(({ method, params }) => {
  if (method !== "file.changed") return;
  for (const { path, read } of watchersIn(params.workspace)) if (params.paths.includes(path)) read();
  // Nobody asked for this, so a failure leaves what is known as it is.
  readWorkspace(params.workspace).catch(() => {});
});

/** Runs one `read` at a time, with a pause between them, and once more if it was asked for meanwhile. */
function inTurn(read: () => Promise<unknown>): () => void {
  let state: "idle" | "reading" | "due" = "idle";
  async function run() {
    const busy = state !== "idle";
    state = busy ? "due" : "reading";
    if (busy) return;
    await read();
    setTimeout(() => {
      const again = state === "due";
      state = "idle";
      if (again) void run();
    }, PAUSE_MS);
  }
  return run;
}

/** Calls `read`, which must not reject, at the start and whenever the file or folder may have changed. */
export function watchPath(workspace: string, path: () => string, read: () => Promise<unknown>) {
  const readInTurn = inTurn(read);
  createEffect(() => {
    const watcher = { workspace, path: path(), read: readInTurn };
    watchers.add(watcher);
    resubscribe(workspace);
    onCleanup(() => {
      watchers.delete(watcher);
      resubscribe(workspace);
    });
  });
}

/** Likewise for what the hub's `workspaceRevision` covers, and for anything else that `also` reads. */
export function watchRevision(read: () => Promise<unknown>, also: () => unknown = () => {}) {
  const readInTurn = inTurn(read);
  createEffect(on([createReachable(), () => hub.workspaceRevision, also], ([now]) => now && readInTurn()));
}
