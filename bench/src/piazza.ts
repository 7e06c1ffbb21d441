// Piazza, driven over its WebSocket as its page drives it.
import { EventEmitter } from "node:events";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import WebSocket from "ws";
import type { Client, Notification, Patch, Problem, SignedIn } from "../../web/src/protocol/generated";
import { type Connection, next, type Piazza, type Session, serve } from "./contender";
import { type Home, post } from "./home";
import { launch } from "./process";

export const password = "benchmark";

type Response = { id: number; result?: unknown; error?: { data: Problem } };

export function servePiazza(binaries: string, home: Home) {
  const env = { ...home.env, PIAZZA_PASSWORD: password };
  return serve((port) => launch(join(binaries, "piazza"), ["serve", home.project, "-p", port, "--no-open"], { env }));
}

export const signIn = async (origin: string) => (await post<SignedIn>(`${origin}/api/auth.signIn`, { password })).token;

export function signedInProfile(browser: Browser, origin: string, token: string) {
  const localStorage = [{ name: "piazza/token", value: JSON.stringify(token) }];
  return browser.newContext({ storageState: { cookies: [], origins: [{ origin, localStorage }] } });
}

async function connect(origin: string, token: string, home: Home): Promise<Connection> {
  const socket = new WebSocket(`${origin}/api/ws`, ["piazza", `token.${token}`]);
  await next(socket, "open");

  const replies = new EventEmitter();
  const sessions = new Map<string, EventEmitter>();
  socket.on("message", (data: Buffer) => {
    const message: Response | Notification = JSON.parse(data.toString());
    for (const events of sessions.values()) events.emit("data", data.length);
    if ("id" in message) replies.emit(`reply ${message.id}`, message);
    else if (message.method === "session.patch") sessions.get(message.params.session)?.emit("patch", message.params);
    else if (message.method === "session.snapshot") sessions.get(message.params.id)?.emit("snapshot", message.params);
  });

  let calls = 0;
  const call: Client = async (method, params) => {
    const id = ++calls;
    socket.send(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
    const [{ result, error }] = await next(replies, `reply ${id}`);
    if (error) throw new Error(`${method}: ${error.data.message}`);
    return result;
  };
  await call("hub.subscribe", {});

  async function follow(session: string, events = new EventEmitter()): Promise<Session> {
    sessions.set(session, events);
    events.on("patch", (patch: Patch) => {
      if (patch.op === "append") events.emit("text", patch.text);
      if (patch.op === "add" && patch.item.kind === "assistant" && patch.item.text)
        events.emit("text", patch.item.text);
      if (patch.op === "status" && patch.status.state === "idle") events.emit("end");
      if (patch.op === "status" && patch.status.problem) events.emit("error", new Error(patch.status.problem.message));
    });
    await call("session.subscribe", { session });
    return {
      home,
      events,
      prompt: (text) => call("session.prompt", { session, text, key: crypto.randomUUID() }),
      async [Symbol.asyncDispose]() {
        sessions.delete(session);
        await call("session.unsubscribe", { session });
      },
    };
  }

  return { call, follow, [Symbol.asyncDispose]: async () => socket.terminate() };
}

export async function startPiazza(binaries: string, home: Home): Promise<Piazza> {
  const { child, origin, startMs } = await servePiazza(binaries, home);
  const token = await signIn(origin);
  const connection = await connect(origin, token, home);
  const { call, follow } = connection;
  const workspace = (await call("workspace.open", { path: home.project })).id;
  return {
    home,
    pid: child.pid,
    startMs,
    chat: `${origin}/?workspace=${workspace}`,
    newProfile: (browser) => signedInProfile(browser, origin, token),
    newSession: async () => follow((await call("session.create", { workspace })).id),
    call,
    connect: () => connect(origin, token, home),
    async installPi() {
      // Over HTTP, because a first install can outlast the limit of a call on the socket.
      await post(`${origin}/api/runtime.install`, {}, { Authorization: `Bearer ${token}` });
      return call("hub.version", {});
    },
    async [Symbol.asyncDispose]() {
      await connection[Symbol.asyncDispose]();
      await child[Symbol.asyncDispose]();
    },
  };
}
