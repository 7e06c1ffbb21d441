import { type Accessor, batch, createSignal } from "solid-js";
import { createStore, reconcile, unwrap } from "solid-js/store";
import { call, insist, onNotification, onOpen, phase, watchLinkOf } from "../../protocol/connection";
import type { Patch, Problem, Snapshot, Status } from "../../protocol/generated";
import { unreachable } from "../../protocol/http";
import { toast } from "../../ui/toast";
import { pace } from "./pace";
import { createReader, type Reader } from "./reader";
import { join, reduce } from "./reducer";

/** How many items a page that was away fetches to keep the reader's place, before it gives that up. */
const LONGEST_GAP = 2000;

export type SessionStore = {
  /** Fine-grained. Items, queued messages, approvals and dialogs keep their identity by id. It ends with the newest. */
  view: Snapshot;
  reader: Reader;
  /** Takes in a change that this page has asked for, whose patches may come later than its reply. */
  catchUp(): Promise<void>;
  /** False until the first snapshot has come. */
  loaded: Accessor<boolean>;
  /** Why the session could not be read. */
  failure: Accessor<Problem | undefined>;
  subscribe(): void;
  close(): void;
};

function emptySnapshot(id: string): Snapshot {
  return {
    id,
    workspace: "",
    cwd: "",
    seq: 0,
    items: [],
    earlier: null,
    later: null,
    extensionUi: { title: null, working: null, statuses: [], widgets: [], screens: [], composer: null, unshown: [] },
    title: "",
    state: "idle",
    activity: null,
    problem: null,
    queue: [],
    approvals: [],
    dialogs: [],
    usage: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cost: 0, context: 0 },
    safety: {
      preset: "workspaceWrite",
      tools: null,
      permissions: { files: "allow", shell: "sandbox", git: "ask", network: "ask" },
      noSandbox: null,
    },
    model: null,
    thinking: null,
    contextWindow: null,
    marks: { pinned: false, archived: false, unread: false },
    spendingLimit: null,
    suggestion: null,
    folderGone: false,
    damage: [],
    deleted: false,
  };
}

/** Follows one session, across reconnects, until it is closed. */
export function createSessionStore(session: string): SessionStore {
  const [view, setView] = createStore(emptySnapshot(session));
  const [loaded, setLoaded] = createSignal(false);
  const [failure, setFailure] = createSignal<Problem>();
  let arrived = () => {};
  const ready = new Promise<void>((resolve) => {
    arrived = resolve;
  });
  let subscribing = false;
  let closed = false;
  /** The patches that follow a snapshot which is not shown yet. */
  let backlog: Patch[] | undefined;
  /** Streamed text that waits for a good moment. */
  const received: Patch[] = [];

  async function subscribe(): Promise<void> {
    if (closed) return;
    subscribing = true;
    const isMended = watchLinkOf(session);
    try {
      await call("session.subscribe", { session, after: loaded() ? view.seq : undefined });
      setFailure();
    } catch (problem) {
      if (problem !== unreachable && (await isMended())) return subscribe();
      if (problem !== unreachable) setFailure(problem as Problem);
    }
    subscribing = false;
  }

  function apply(patch: Patch) {
    const change = reduce(unwrap(view), patch);
    if (change === "gap" && !subscribing) void subscribe();
    if (typeof change === "string") return;
    setView("seq", patch.seq);
    switch (change.type) {
      case "item":
        return setView("items", change.index, reconcile(change.item));
      case "items":
        return setView("items", change.items);
      case "status":
        for (const key of Object.keys(change.status) as (keyof Status)[]) setView(key, reconcile(change.status[key]));
        return;
      case "extensionUi":
        return setView("extensionUi", reconcile(change.ui));
      case "notify":
        return toast(change.text, change.level);
    }
  }

  /** Keeps the earlier pages that are loaded, so that a reader who has scrolled up stays where they are. */
  async function take(snapshot: Snapshot, longestGap = LONGEST_GAP, patches: Patch[] = []) {
    backlog = patches;
    let { items, earlier } = snapshot;
    while (earlier !== null && items.length < longestGap && !join(unwrap(view), { items, earlier })) {
      const page = await insist("session.read", { session, before: earlier }).catch(() => {});
      if (backlog !== patches) return;
      if (!page) break;
      items = [...page.items, ...items];
      earlier = page.earlier;
    }
    backlog = undefined;
    batch(() => {
      setView(reconcile({ ...snapshot, ...join(unwrap(view), { items, earlier }) }));
      setLoaded(true);
      for (const patch of patches) apply(patch);
    });
    arrived();
  }

  async function catchUp() {
    const snapshot = await insist("session.read", { session });
    if (snapshot.seq >= view.seq) await take(snapshot, 0, backlog?.slice());
  }

  function applyReceived() {
    const patches = received.splice(0);
    if (backlog) backlog.push(...patches);
    else if (loaded()) batch(() => patches.forEach(apply));
  }

  const stopListening = onNotification(({ method, params }) => {
    if (method === "session.snapshot" && params.id === session) {
      applyReceived();
      void take(params);
    }
    if (method !== "session.patch" || params.session !== session) return;
    received.push(params);
    if (params.op === "append") pace(applyReceived);
    else applyReceived();
  });
  const stopSubscribing = onOpen(subscribe);
  if (phase() === "open") void subscribe();

  function close() {
    closed = true;
    stopListening();
    stopSubscribing();
    // If this fails the connection is gone, and the subscription with it.
    call("session.unsubscribe", { session }).catch(() => {});
  }

  const reader = createReader(view, (page) => setView(page), ready);
  return { view, reader, catchUp, loaded, failure, subscribe, close };
}
