import { createSignal } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import { call, onNotification, onOpen } from "../protocol/connection";
import type { HubStatus, State } from "../protocol/generated";

const [hub, setHub] = createStore<HubStatus>({
  runtime: { type: "ready" },
  sessions: [],
  revision: 0,
  workspaceRevision: 0,
  setupRevision: 0,
  indexing: null,
  problems: [],
  hosts: [],
});

/** Rises when lists should be read again, and at most so often. */
const [revision, setRevision] = createSignal(0);
const REVISE_EVERY_MS = 500;
let pause: "none" | "quiet" | "due" = "none";

export { hub, revision };

function revise() {
  if (pause !== "none") {
    pause = "due";
    return;
  }
  pause = "quiet";
  setRevision((count) => count + 1);
  setTimeout(() => {
    const due = pause === "due";
    pause = "none";
    if (due) revise();
  }, REVISE_EVERY_MS);
}

// If this fails the connection is gone, and the next one subscribes.
onOpen(() => call("hub.subscribe", {}).catch(() => {}));
// A hub that has started anew may be at the same revision by chance.
onOpen(revise);
onNotification(({ method, params }) => {
  if (method !== "hub.status") return;
  if (params.revision !== hub.revision) revise();
  // A host keeps its identity by its name, as a session does by its id.
  const hosts = params.hosts.map((host) => ({ ...host, id: host.name }));
  setHub(reconcile({ ...params, hosts }));
});

export const liveSession = (id: string) => hub.sessions.find((session) => session.id === id);

export const needsUser = (state: State | undefined) => state === "waiting" || state === "held";

export const waitingCount = () => hub.sessions.filter(({ state }) => needsUser(state)).length;
