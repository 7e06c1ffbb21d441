// The tab's one WebSocket: calls, notifications, the heartbeat and reconnecting.

import { createSignal } from "solid-js";
import { host, type Socket } from "../host";
import { basePath } from "../ui/stored";
import type { Client, Notification, Problem } from "./generated";
import { hostOf, learnLinks, watchLink } from "./hosts";
import { post, token, unreachable, updateToken } from "./http";
import { asProblem } from "./problem";

const PING_EVERY_MS = 2500;
const PATIENCE_MS = 3500;
const LONGEST_PAUSE_MS = 5000;
const PASSING_FAILURES = 2;

declare global {
  interface Window {
    /** The first connection, which public/early.js begins before the app has loaded. */
    earlySocket?: WebSocket;
  }
}

type Reply = { id: number; result?: unknown; error?: { message: string; data?: Problem } };
type Pending = { frame: string; resolve: (result: never) => void; reject: (problem: Problem) => void };

const [phase, setPhase] = createSignal<"starting" | "open" | "reconnecting">("starting");

/** Why there is no connection, once that is more than a passing drop. */
const [away, setAway] = createSignal<"offline" | "unreachable">();

export { away, phase };

const pending = new Map<number, Pending>();
const listeners = new Set<(notification: Notification) => void>();
const openers = new Set<() => void>();
let socket: Socket | undefined;
let lastId = 0;
let failures = 0;
let retry: number | undefined;
let deadline: number | undefined;
/** Doubles at each timeout, so that a large message on a slow link gets through in the end. */
let patience = PATIENCE_MS;

/** A call made without a connection waits for one attempt at it, and then rejects with `unreachable`. */
export const call: Client = (method, params) =>
  new Promise((resolve, reject) => {
    const id = ++lastId;
    // The hub reads UTF-8, in which half a surrogate pair has no form.
    const frame = JSON.stringify({ jsonrpc: "2.0", id, method, params }, (_, value) =>
      typeof value === "string" ? value.toWellFormed() : value,
    );
    pending.set(id, { frame, resolve, reject });
    if (phase() === "open") socket?.send(frame);
    else if (phase() === "reconnecting" && !socket) connect();
  });

/** Sends the calls that name no session, workspace or other id to a host. The empty name is the hub's own machine. */
export const onHost =
  (host: string, client = call): Client =>
  (method, params) =>
    client(method, { ...params, host });

/** `watchLink` for the host that an id is from. */
export const watchLinkOf = (id: unknown) => watchLink(hostOf(id), onHost(hostOf(id)));

/**
 * Like `call`, but sent again after each reconnect, of this page or of the hub to a host, until it is answered. For calls
 * that are safe to repeat.
 */
export const insist: Client = async (method, params) => {
  const { session, workspace, id } = params as Record<string, unknown>;
  for (;;) {
    // A list needs no link, and must wake nothing.
    const isMended = watchLinkOf(method !== "session.list" && (session ?? workspace ?? id));
    try {
      return await call(method, params);
    } catch (problem) {
      if (problem !== unreachable) {
        if (await isMended()) continue;
        throw problem;
      }
      await new Promise<void>((resolve) => {
        const forget = onOpen(() => {
          forget();
          resolve();
        });
      });
    }
  }
};

export function onNotification(listener: (notification: Notification) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Runs each time that a connection opens, which is when subscriptions must be made anew. */
export function onOpen(opener: () => void): () => void {
  openers.add(opener);
  return () => openers.delete(opener);
}

/** Connects with the stored token, unless there is a connection. */
export function connect() {
  clearTimeout(retry);
  if (socket || !(host || token())) return;
  const url = `${location.origin.replace("http", "ws")}${basePath}api/ws`;
  // One that has failed already cannot say so any more.
  const early = window.earlySocket && window.earlySocket.readyState <= WebSocket.OPEN ? window.earlySocket : undefined;
  window.earlySocket = undefined;
  socket = host?.connect() ?? early ?? new WebSocket(url, ["piazza", `token.${token()}`]);
  socket.onopen = opened;
  // Once the page is built, so that all of it hears.
  if (early?.readyState === WebSocket.OPEN) queueMicrotask(opened);
  socket.onmessage = (event) => receive(JSON.parse(event.data));
  socket.onclose = drop;
  expectAnswer();
}

function opened() {
  heard();
  failures = 0;
  for (const { frame } of pending.values()) socket?.send(frame);
  setAway();
  setPhase("open");
  for (const opener of [...openers]) opener();
}

function receive(message: Reply | Notification) {
  heard();
  if ("method" in message) {
    if (message.method === "hub.status") learnLinks(message.params.hosts);
    for (const listener of listeners) listener(message);
    return;
  }
  const caller = pending.get(message.id);
  pending.delete(message.id);
  if (message.error) caller?.reject(message.error.data ?? { code: "failed", message: message.error.message });
  else caller?.resolve(message.result as never);
}

function heard() {
  clearTimeout(deadline);
  deadline = undefined;
}

function expectAnswer() {
  // An editor says when its link ends, and is silent for as long as any of its extensions computes.
  if (host) return;
  deadline ??= window.setTimeout(() => {
    patience = Math.min(patience * 2, 30_000);
    drop();
  }, patience);
}

function hangUp() {
  if (!socket) return;
  heard();
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
  socket = undefined;
}

function drop() {
  if (!socket) return;
  hangUp();
  if (!host) void checkToken();
  setPhase("reconnecting");
  if (!navigator.onLine || failures >= PASSING_FAILURES) setAway(navigator.onLine ? "unreachable" : "offline");
  for (const { reject } of pending.values()) reject(unreachable);
  pending.clear();
  retry = window.setTimeout(connect, Math.min(200 * 2 ** failures++, LONGEST_PAUSE_MS));
}

/** A socket that is refused, or closed because its device was revoked, does not say why. HTTP does. */
async function checkToken() {
  const tried = token();
  await post("hub.ping", {}).catch((problem) => {
    if (asProblem(problem).code === "unauthorized") updateToken((now) => (now === tried ? "" : now));
  });
}

function ping() {
  if (phase() !== "open") return;
  expectAnswer();
  call("hub.ping", {}).then(
    () => {
      patience = PATIENCE_MS;
    },
    () => {},
  );
}

/** Finds out at once whether there is a way to the hub. An attempt from before a sleep would only time out. */
export function wake() {
  if (phase() !== "reconnecting") return ping();
  hangUp();
  connect();
}

setInterval(ping, PING_EVERY_MS);
addEventListener("online", wake);
// A hub on this machine is still in reach.
addEventListener("offline", ping);
document.addEventListener("visibilitychange", () => document.hidden || wake());
