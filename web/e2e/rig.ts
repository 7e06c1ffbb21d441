// The real binary and real Pi against the scripted model, in a home folder of the test's own.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { statSync } from "node:fs";
import { mkdir, readdir, readFile, utimes, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import type { Client, Permissions } from "../src/protocol/generated";

export const binaries = resolve(import.meta.dirname, "../..", process.env.CARGO_TARGET_DIR ?? "target", "debug");
export const piazza = join(binaries, "piazza");
export const password = "correct horse";

type Step =
  { text: string } | { thinking: string } | { tool: { name: string; arguments: object } } | { wait: string } | "cut";
export type Reply = { steps: Step[]; chunk?: number; paceMs?: number; inputTokens?: number } | { status: number };
type Part = { type: string; text?: string; image_url?: { url: string } };
export type ModelRequest = {
  model: string;
  tools?: { function: { name: string } }[];
  messages: { role: string; content: string | Part[] | null }[];
};
type Kit = { model: string; home: string; project: string; env: Record<string, string> };

export async function firstLine(child: ChildProcess): Promise<string> {
  let errors = "";
  child.stderr?.on("data", (chunk) => {
    errors += chunk;
  });
  return new Promise((resolve, reject) => {
    if (child.stdout) createInterface(child.stdout).once("line", resolve);
    child.once("error", reject);
    child.once("close", () => reject(new Error(`${child.spawnfile} ended: ${errors}`)));
  });
}

export class Rig {
  readonly home: string;
  readonly project: string;
  /** Pi's own folder. */
  readonly agent: string;
  /** The hub's environment, which a test may change before `start`. */
  readonly env: Record<string, string>;
  /** More arguments for `piazza serve`, likewise. */
  readonly args: string[] = [];
  /** Where the hub listens; 0 takes a free port, which later starts keep. */
  port = 0;
  /** Known after `start`: the hub's own address, the single-use sign-in link and the project's workspace id. */
  url = "";
  link = "";
  workspace = "";
  /** Runs the hub. Tests of an installed Piazza replace it. */
  launch: (args: string[]) => ChildProcess = (args) => spawn(piazza, args, { env: this.env });
  private readonly model: string;
  private hub?: ChildProcess;

  constructor(kit: Kit) {
    this.home = kit.home;
    this.project = kit.project;
    this.agent = join(kit.home, ".pi/agent");
    this.env = { ...kit.env, PIAZZA_PASSWORD: password };
    this.model = kit.model;
  }

  /** Starts the hub unless it runs. */
  async start() {
    if (this.hub) return;
    const args = ["serve", this.project, "-p", String(this.port), "--no-open", ...this.args];
    this.hub = this.launch(args);
    const link = new URL((await firstLine(this.hub)).match(/http\S+/)?.[0] ?? "");
    this.link = link.href;
    this.port ||= Number(link.port);
    this.url = `http://127.0.0.1:${this.port}`;
    this.workspace = link.searchParams.get("workspace") ?? "";
  }

  async stop() {
    const hub = this.hub;
    this.hub = undefined;
    if (hub?.kill()) await once(hub, "exit");
  }

  async restart() {
    await this.stop();
    await this.start();
  }

  /** Writes a file, and its folders. A relative path is in the home folder. */
  async write(path: string, content: string | Buffer) {
    const file = resolve(this.home, path);
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, content);
    return file;
  }

  /** Writes the project's workspace file. A permission that is tighter than the default needs no trust. */
  async permit(permissions: Partial<Permissions>) {
    return this.write(join(this.project, "test.workspace.json"), JSON.stringify({ version: 1, permissions }));
  }

  async script(replies: Reply[]) {
    const response = await fetch(`${this.model}/script`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(replies),
    });
    expect(response.ok, await response.text()).toBe(true);
  }

  /** Lets a reply go on past its `wait` step. */
  async open(gate: string) {
    await fetch(`${this.model}/open/${encodeURIComponent(gate)}`, { method: "POST" });
  }

  /** What Pi has sent to the model. */
  async requests(): Promise<ModelRequest[]> {
    return (await fetch(`${this.model}/requests`)).json();
  }

  /** Starts the pinned `pi` as from a terminal. Ending it is up to the caller. */
  async pi(...args: string[]) {
    await this.api("runtime.install", {});
    const [bun, cli] = await this.pinnedPi();
    return spawn(bun, [cli, ...args], { cwd: this.project, env: this.env, stdio: "ignore" });
  }

  /** Its runtime and its script, once it is installed. */
  async pinnedPi() {
    const runtimes = this.env.PIAZZA_RUNTIME_DIR ?? "";
    const folders = (await readdir(runtimes)).filter((name) => !name.includes(".")).map((name) => join(runtimes, name));
    const [newest = ""] = folders.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
    const [platform = ""] = await readdir(join(newest, "node_modules/@oven"));
    const bun = join(newest, "node_modules/@oven", platform, "bin/bun");
    const cli = join(newest, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");
    return [bun, cli] as const;
  }

  api: Client = async (method, params) => {
    await this.start();
    const response = await fetch(`${this.url}/api/${method}`, {
      method: "POST",
      headers: { "Content-Type": "application/json", Authorization: `Basic ${btoa(`pi:${password}`)}` },
      body: JSON.stringify(params),
    });
    if (!response.ok) throw new Error(`${method}: ${await response.text()}`);
    return response.json();
  };
}

export async function withRig(use: (rig: Rig) => Promise<void>) {
  const kit = spawn(join(binaries, "piazza-testkit"));
  const rig = new Rig(JSON.parse(await firstLine(kit)));
  await use(rig);
  await rig.stop();
  kit.stdin.end();
  await once(kit, "exit");
}

/** The hub starts at the first `openApp`, `rig.api` or `rig.start`, so a test can prepare files before that. */
export const test = base.extend<{ rig: Rig; offlineWorker: boolean }>({
  // It would answer in place of `page.route`. Playwright's own switch for this throws in a sandboxed frame.
  offlineWorker: [false, { option: true }],
  rig: async ({ context, offlineWorker }, use) => {
    if (!offlineWorker) await context.addInitScript("delete Navigator.prototype.serviceWorker");
    // No test may reach a speech service. Those of voice bring their own stand-ins.
    await context.addInitScript(
      "delete window.SpeechRecognition, delete window.webkitSpeechRecognition, delete window.speechSynthesis",
    );
    const thrown: Error[] = [];
    context.on("weberror", (error) => thrown.push(error.error()));
    await context.addInitScript(() =>
      addEventListener("securitypolicyviolation", ({ violatedDirective, blockedURI }) => {
        throw new Error(`${blockedURI} breaks the content security policy's ${violatedDirective}`);
      }),
    );
    await withRig(use);
    expect(thrown, "uncaught errors in the page").toEqual([]);
  },
});

export { expect };

export const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });

export const messageBox = (page: Page) => page.getByRole("textbox", { name: "Message", exact: true });

/** The id of the session that the page shows. */
export async function sessionOf(page: Page): Promise<string> {
  await expect(page).toHaveURL(/\/s\/[^/#]+$/);
  return decodeURIComponent(page.url().split("/s/")[1] ?? "");
}

/** Signs in by the launch link, in a new session or the given one, and returns the session's id. */
export async function openApp(page: Page, rig: Rig, session?: string): Promise<string> {
  await rig.start();
  await page.goto(session ? `${rig.url}/s/${session}${new URL(rig.link).hash}` : rig.link);
  await expect(page.getByRole("navigation", { name: "Tabs" }).getByRole("link").first()).toBeVisible();
  return sessionOf(page);
}

export async function send(page: Page, text: string) {
  await messageBox(page).fill(text);
  await messageBox(page).press("Enter");
}

export const say = (text: string): Reply => ({ steps: [{ text }] });

/** A reply that streams a word and then waits for `rig.open("go")`. */
export const paused: Reply = { steps: [{ text: "Working. " }, { wait: "go" }, { text: "Finished." }] };

export const tool = (name: string, input: object): Reply => ({ steps: [{ tool: { name, arguments: input } }] });

export const runs = (command: string, more: { access?: "network" | "outside"; reason?: string } = {}) =>
  tool("bash", { command, ...more });

export const writes = (path: string, content: string) => tool("write", { path, content });

export const put = (rig: Rig, path: string, content: string | Buffer) => rig.write(join(rig.project, path), content);

export const onDisk = (rig: Rig, path: string) => readFile(join(rig.project, path), "utf8");

export const git = (rig: Rig, ...args: string[]) =>
  execFileSync("git", args, { cwd: rig.project, env: rig.env, encoding: "utf8", stdio: "pipe" }).trim();

/** A loopback port that nothing listens on. */
export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export async function openSettings(page: Page, section: string) {
  await page.getByRole("button", { name: "Settings", exact: true }).click();
  await page.getByRole("navigation", { name: "Sections" }).getByRole("button", { name: section }).click();
}

export const rowsOf = (page: Page, name: string) => page.getByRole("list", { name }).getByRole("listitem");

/** The user's messages in the last request to the model. */
export async function promptsSent(rig: Rig): Promise<string[]> {
  const messages = (await rig.requests()).at(-1)?.messages ?? [];
  return messages
    .filter(({ role }) => role === "user")
    .map(({ content }) => (Array.isArray(content) ? content.map(({ text }) => text ?? "").join("") : (content ?? "")));
}

export async function untilIdle(rig: Rig, session: string) {
  await expect.poll(async () => (await rig.api("session.read", { session })).state).toBe("idle");
}

type Written = { time?: Date; cwd?: string };

export const sessionFile = (rig: Rig, id: string, cwd = rig.project) =>
  join(rig.agent, "sessions", `-${cwd.replaceAll("/", "-")}--`, `2026-01-01T00-00-00-000Z_${id}.jsonl`);

/** Writes a Pi session file whose texts are prompts and answers in turn, and returns its id. An answer costs $30.33. */
export async function writeChain(rig: Rig, texts: string[], { time = new Date(), cwd = rig.project }: Written = {}) {
  const id = randomUUID();
  const timestamp = time.toISOString();
  const cost = { input: 30, output: 0.33, cacheRead: 0, cacheWrite: 0, total: 30.33 };
  const usage = { input: 12_000, output: 400, cacheRead: 0, cacheWrite: 0, totalTokens: 12_400, cost };
  const by = { api: "openai-completions", provider: "scripted", model: "basic", stopReason: "stop", usage };
  const entries = texts.map((text, index) => {
    const said = { content: [{ type: "text", text }], timestamp: time.getTime() };
    const message = index % 2 ? { role: "assistant", ...said, ...by } : { role: "user", ...said };
    return { type: "message", id: `e${index}`, parentId: index ? `e${index - 1}` : null, timestamp, message };
  });
  const lines = [{ type: "session", version: 3, id, timestamp, cwd }, ...entries].map((e) => `${JSON.stringify(e)}\n`);
  await utimes(await rig.write(sessionFile(rig, id, cwd), lines.join("")), time, time);
  return id;
}

export const writeSession = (rig: Rig, prompt: string, written?: Written) =>
  writeChain(rig, [prompt, "Done."], written);

export async function expectAccessible(page: Page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect.soft(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}
