// Goes past limits of docs/limits.md, on a hub whose memory is capped.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { appendFile, mkdtemp, readdir, rm, stat, truncate } from "node:fs/promises";
import { request } from "node:http";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test as base, expect } from "@playwright/test";
import { startEndpoint } from "./endpoint";
import { startReleases } from "./feed";
import { password, piazza, type Rig, runs, say, sessionFile, untilIdle, withRig, writeChain } from "./rig";

const MB = 2 ** 20;
const CAP = 1024 * MB;
const HUGE = 1.5 * CAP;
const DEEP = 100_000;
const capped = [`--data=${CAP}:`, piazza];

// The cases share a hub. After a failure Playwright starts another worker, and so another hub.
const test = base.extend<object, { rig: Rig }>({
  rig: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    ({}, use) =>
      withRig(async (rig) => {
        await rig.api("runtime.install", {});
        await rig.stop();
        const settings = { defaultProvider: "scripted", defaultModel: "basic", defaultTools: ["read", "bash", "find"] };
        await rig.write(join(rig.agent, "settings.json"), JSON.stringify(settings));
        // Children inherit the cap, so Pi lifts it again.
        const pi = (await rig.pinnedPi()).map((path) => `'${path}'`).join(" ");
        rig.env.PIAZZA_PI = join(rig.home, "pi");
        writeFileSync(rig.env.PIAZZA_PI, `#!/bin/sh\nexec prlimit --data=unlimited ${pi} "$@"\n`, { mode: 0o755 });
        rig.launch = (args) => spawn("prlimit", [...capped, ...args], { env: rig.env });
        await rig.api("settings.write", { maxIdle: 1 });
        await use(rig);
      }),
    { scope: "worker" },
  ],
});

const nested = (open: string, close: string, core = "") => open.repeat(DEEP) + core + close.repeat(DEEP);
const many = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index));

/** Calls until it is refused, and says after how many that was. */
async function exhaust(call: (index: number) => Promise<unknown>) {
  for (let index = 0; index < 1000; index++) {
    const refusal = await call(index).then(() => "", String);
    if (refusal) return `${index}, then ${refusal}`;
  }
}

/** A workspace and a session of one case's own, and the ways to reach them. */
async function place(rig: Rig) {
  const cwd = await mkdtemp(join(rig.home, "case-"));
  const { id: workspace } = await rig.api("workspace.open", { path: cwd });
  const { id: session } = await rig.api("session.create", { workspace });
  const write = (path: string, content: string) => rig.write(join(cwd, path), content);
  return {
    rig,
    api: rig.api,
    cwd,
    workspace,
    session,
    write,
    /** It takes no room on disk. */
    sparse: async (path: string, size = HUGE) => truncate(await write(path, ""), size),
    files(count: number) {
      mkdirSync(join(cwd, "many"));
      for (let index = 0; index < count; index++) writeFileSync(join(cwd, "many", `${index}`), "");
    },
    git: (...args: string[]) => execFileSync("git", args, { cwd, env: rig.env }),
    post: (
      method: string,
      body: string,
      { secret = password, localAddress = "127.0.0.1", length = body.length } = {},
    ) =>
      new Promise<string>((resolve, reject) => {
        const options = { method: "POST", auth: `pi:${secret}`, localAddress, headers: { "content-length": length } };
        request(`${rig.url}/api/${method}`, { ...options, agent: false }, async (response) =>
          resolve(`${response.statusCode} ${response.headers["retry-after"] ?? ""} ${await text(response)}`),
        )
          .on("error", reject)
          .write(body);
      }),
    stdio: (input: string) =>
      spawnSync("prlimit", [...capped, "app-server"], { input, env: rig.env, encoding: "utf8" }).stdout,
  };
}

type Place = Awaited<ReturnType<typeof place>>;
const rpc = (method: string, params = {}) => JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
const warnings = async ({ api, workspace }: Place) => (await api("workspace.read", { workspace })).warnings;

/** Why the agent's command is not run unasked. */
async function judge({ rig, api, session, write }: Place, command: string) {
  await write("a.workspace.json", JSON.stringify({ version: 1, permissions: { shell: "ask" } }));
  await rig.script([runs(command)]);
  await api("session.prompt", { session, text: "Go" });
  const reasons = async () => (await api("session.read", { session })).approvals[0]?.reasons.map(({ cause }) => cause);
  await expect.poll(reasons).toBeDefined();
  return reasons().finally(() => api("session.stop", { session }));
}

/** What the agent's one call has given. */
async function tool({ rig, api, session }: Place, name: string, input: object) {
  await rig.script([{ steps: [{ tool: { name, arguments: input } }] }, say("Done.")]);
  await api("session.prompt", { session, text: "Go" });
  await untilIdle(rig, session);
  const item = (await api("session.read", { session })).items.find(({ kind }) => kind === "tool");
  return { size: item?.text.length, truncated: item?.truncated, start: item?.text.slice(0, 200) };
}

/** Puts a file of zeros in the place of one of the user's, for one call. */
async function swollen({ rig }: Place, path: string, call: () => Promise<unknown>) {
  const file = join(rig.home, path);
  await appendFile(file, "");
  const { size } = await stat(file);
  await truncate(file, HUGE);
  return call().finally(() => truncate(file, size));
}

async function compare({ api, workspace, git }: Place) {
  git("init");
  const [file] = (await api("diff.list", { workspace, source: { type: "working" } })).files;
  return api("diff.read", { workspace, path: file?.path ?? "", after: file?.after ?? undefined });
}

/** Sends what never ends, and says so if the hub hangs up. */
async function hangsUp(socket: Socket, start: Buffer) {
  await new Promise((closed) => socket.on("error", closed).on("close", closed).resume().write(start));
  return "closed";
}

/** The start of a GIF of that many pixels a side. */
const gif = (side: number) =>
  Buffer.from(
    Uint16Array.of(0x4947, 0x3846, 0x6139, side, side, 0x80, 0, 0, 0, 0x2c00, 0, 0, side, side, 0x200, 0x4402, 1, 0x3b)
      .buffer,
  );

/** The limit, what the result or the refusal must say, and how to go past it. */
const cases: [string, RegExp, (place: Place) => unknown][] = [
  ["a request", /^413.*at most 8 MB.*attachment.upload/, ({ post }) => post("hub.ping", " ".repeat(8 * MB + 1))],
  [
    "a request that says it is huge",
    /^413.*at most 8 MB.*attachment.upload/,
    ({ post }) => post("hub.ping", "{", { length: HUGE }),
  ],
  [
    "a request on stdio",
    /may have 8 MB.*in chunks.*"result"/s,
    ({ stdio }) => stdio(`${"x".repeat(32 * MB)}\n${rpc("hub.ping")}`),
  ],
  [
    "a request on the local socket",
    /closed/,
    ({ rig }) => hangsUp(connect(join(rig.home, "data/private/hub.sock")), Buffer.alloc(9 * MB, " ")),
  ],
  [
    "a request on a WebSocket",
    /closed/,
    async ({ rig }) => {
      const headers = {
        connection: "upgrade",
        upgrade: "websocket",
        "sec-websocket-version": "13",
        "sec-websocket-key": btoa("sixteen letters."),
      };
      const [, socket] = await once(request(`${rig.url}/api/ws`, { auth: `pi:${password}`, headers }).end(), "upgrade");
      // The head of a text frame of 2 GB.
      return hangsUp(socket, Buffer.from("81ff000000008000000000000000", "hex"));
    },
  ],
  [
    "a request of four million values",
    /^400.*Wrong parameters/,
    ({ post }) => post("file.read", `[${"0,".repeat(4e6)}0]`),
  ],
  ["a request to sign in", /^413.*16 KB to sign in/, ({ post }) => post("auth.signIn", " ".repeat(16_385))],
  ["nesting of JSON", /^400.*recursion limit/, ({ post }) => post("hub.ping", nested("[", "]"))],
  ["nesting of JSON on stdio", /recursion limit/, ({ stdio }) => stdio(nested("[", "]"))],
  ["a batch", /1 to 256 objects/, ({ stdio }) => stdio(`[${many(DEEP, () => rpc("hub.ping"))}]`)],
  [
    "wrong passwords",
    /^(401 .*\n){10}429 30 .*Too many wrong passwords.*Try again in/,
    async ({ post }) => {
      const answers = [];
      while (answers.length < 11)
        answers.push(await post("hub.ping", "{}", { secret: "no", localAddress: "127.0.0.2" }));
      return answers.join("\n");
    },
  ],
  [
    "a name",
    /longer than 200.*Shorten/,
    ({ api, workspace }) => api("workspace.rename", { workspace, name: "x".repeat(MB) }),
  ],
  ["a search", /longer than 1000.*a part/, ({ api }) => api("session.list", { query: "x".repeat(MB) })],
  [
    "a search's compiled size",
    /invalid.*exceeds size limit/,
    ({ api, workspace }) => api("file.search", { workspace, query: "((x{999}){999}){999}", regex: true }),
  ],
  [
    "a search's glob",
    /longer than 1000.*several steps/,
    ({ api, workspace }) => api("file.search", { workspace, query: "x", glob: nested("{a,", "}") }),
  ],
  ["a secret", /4 bytes to 64 KB/, ({ api }) => api("secret.set", { name: "KEY", value: "x".repeat(MB) })],
  [
    "an attachment",
    /big is larger than 100 MB.*Copy it/,
    async ({ api, rig }) => {
      const { id } = await api("attachment.upload", { name: "big", data: "", more: true });
      const [partial = ""] = (await readdir(rig.home, { recursive: true })).filter((path) => path.includes(id));
      await truncate(join(rig.home, partial), 100 * MB);
      return api("attachment.upload", { id, name: "big", data: "AA==" });
    },
  ],
  [
    "an image's pixels",
    /more than 512 MB of pixels.*Scale it down/,
    ({ api }) => api("attachment.upload", { name: "wide.gif", data: gif(65_535).toString("base64") }),
  ],
  [
    "a prompt's images",
    /images are larger than 64 MB.*several messages/,
    async ({ api, session }) => {
      const data = Buffer.concat([gif(1), Buffer.alloc(4 * MB)]).toString("base64");
      const { id } = await api("attachment.upload", { name: "long.gif", data });
      return api("session.prompt", { session, text: "Look", attachments: many(500, () => id) });
    },
  ],
  [
    "a tool's output",
    /"size":\d{4},"truncated":true/,
    (place) => place.write("long", "word\n".repeat(DEEP)).then((path) => tool(place, "read", { path })),
  ],
  ["the agent's glob", /longer than 1000/, (place) => tool(place, "find", { pattern: nested("{a,", "}") })],
  [
    "an artifact",
    /at most 1000000 characters/,
    (place) => tool(place, "show_artifact", { title: "A", source: "<p>".repeat(MB) }),
  ],
  ["a script's size", /unclear/, (place) => judge(place, `echo ${"x".repeat(MB)}`)],
  ["a script's nesting", /unclear/, (place) => judge(place, nested("(", ")", " ls "))],
  ["a script's wrappers", /unclear/, (place) => judge(place, `${"env ".repeat(50_000)}ls`)],
  [
    "matches in a session, and a page of its tree",
    /^\[1000,true,1000\]$/,
    async ({ api, rig }) => {
      const session = await writeChain(
        rig,
        many(1002, String).map((number) => `word ${number}`),
      );
      const { hits, more } = await api("session.find", { session, query: "word" });
      return [hits.length, more, (await api("session.tree", { session, limit: 2 ** 32 - 1 })).nodes.length];
    },
  ],
  [
    "a line of a session file",
    /Line 4 is damaged.*"After"/,
    async ({ api, rig }) => {
      const session = await writeChain(rig, ["Before", "Done."]);
      const file = sessionFile(rig, session);
      const after = { type: "message", id: "e2", parentId: "e1", message: { role: "user", content: "After" } };
      await truncate(file, HUGE);
      await appendFile(file, `\n${JSON.stringify(after)}\n`);
      const { damage, items } = await api("session.read", { session }).finally(() => rm(file));
      return [damage, items.at(-1)?.text];
    },
  ],
  [
    "nesting in an exported answer",
    /text\/html/,
    async ({ api, rig }) =>
      api("session.export", { session: await writeChain(rig, ["Go", nested("> ", "", "x")]), format: "html" }),
  ],
  [
    "models compared",
    /Up to 8 models.*fewer/,
    ({ api, workspace }) => api("worktree.create", { workspace, models: many(9, () => ({ provider: "a", id: "b" })) }),
  ],
  ["the workspace file", /larger than 1 MB/, (place) => place.sparse("a.workspace.json").then(() => warnings(place))],
  [
    "the workspace file's nesting",
    /nesting depth exceeded/,
    (place) => place.write("a.workspace.json", nested('{"a":', "}", "1")).then(() => warnings(place)),
  ],
  [
    "an MCP file",
    /larger than 1 MB/,
    ({ api, workspace, sparse }) => sparse(".mcp.json").then(() => api("mcp.list", { workspace })),
  ],
  [
    "Piazza's settings",
    /larger than 8 MB.*Correct/,
    (place) => swollen(place, "data/settings.json", () => place.api("settings.read", {})),
  ],
  [
    "Pi's models",
    /larger than 8 MB.*Correct/,
    (place) => swollen(place, ".pi/agent/models.json", () => place.api("provider.read", { name: "scripted" })),
  ],
  ...[".pi/settings.json", ".pi/extensions/big.js"].map((path): (typeof cases)[number] => [
    `a project's ${path}`,
    /too large to be trusted.*500 MB.*8 MB/,
    async ({ api, workspace, sparse }) => {
      await sparse(path);
      return api("workspace.trust", { workspace, version: (await api("workspace.read", { workspace })).version });
    },
  ]),
  [
    "a .git that is a file",
    /"repositories":\[\]/,
    ({ api, workspace, sparse }) => sparse(".git").then(() => api("git.list", { workspace })),
  ],
  [
    "an ignore file's nesting",
    /"path":".gitignore"/,
    ({ api, workspace, write }) =>
      write(".gitignore", nested("{a,", "}")).then(() => api("file.find", { workspace, query: "git" })),
  ],
  ...[".gitignore", ".ignore", ".git", ".git/info/exclude"].map((path): (typeof cases)[number] => [
    `${path} in a search`,
    /^\["found"\]$/,
    async ({ api, workspace, sparse, write }) => {
      await Promise.all([sparse(path), sparse(`below/${path}`), write("below/lost", "word"), write("found", "word")]);
      return (await api("file.search", { workspace, query: "word" })).matches.map(({ path }) => path);
    },
  ]),
  [
    "a file in the editor",
    /"text":"".*"kind":"large"/,
    ({ api, workspace, sparse }) => sparse("big").then(() => api("file.read", { workspace, path: "big" })),
  ],
  [
    "a folder's entries, a page of found files and a diff's files",
    /^\[10000,true,1000,5000,true\]$/,
    async ({ api, workspace, files, git }) => {
      files(10_001);
      git("init");
      const listed = await api("file.list", { workspace, path: "many" });
      const found = await api("file.find", { workspace, query: "many", limit: 2 ** 32 - 1 });
      const diff = await api("diff.list", { workspace, source: { type: "working" } });
      return [listed.entries.length, listed.more, found.paths.length, diff.files.length, diff.more];
    },
  ],
  [
    "watched paths",
    /At most 1000 paths.*Name only/,
    ({ stdio, workspace }) => stdio(rpc("file.watch", { workspace, paths: many(DEEP, String) })),
  ],
  [
    "matches of an exact search",
    /^\[2000,true\]$/,
    async ({ api, workspace, write }) => {
      await write("words", "word\n".repeat(MB));
      const { matches, more } = await api("file.search", { workspace, query: "word" });
      return [matches.length, more];
    },
  ],
  [
    "a searched line, and an indexed file",
    /^\[\[1\],\["small"\]\]$/,
    async ({ api, workspace, write }) => {
      await write("big", `word\n${"x".repeat(65 * MB)}\nword\n`);
      const exact = await api("file.search", { workspace, query: "word" });
      await write("small", "word");
      await expect.poll(async () => (await api("index.status", { workspace })).state).toBe("ready");
      const ranked = await api("index.search", { workspace, query: "word" });
      return [exact.matches.map(({ line }) => line), ranked.matches.map(({ path }) => path)];
    },
  ],
  [
    "a comment",
    /longer than 100 KB.*Select less/,
    ({ api, workspace, session }) =>
      api("comment.add", { workspace, session, path: "a", line: 1, quote: "a", text: "x".repeat(MB) }),
  ],
  ["a diff's text", /"text":false/, (place) => place.write("big", "x".repeat(4 * MB + 1)).then(() => compare(place))],
  ["a diff's side", /larger than 32 MB.*with git/, (place) => place.sparse("big").then(() => compare(place))],
  [
    "the update feed",
    /larger than 64 KB/,
    async ({ api }) => {
      const { feed } = await startReleases((_, response) => response.write(" ".repeat(MB)));
      const { updateFeed } = await api("settings.read", {});
      await api("settings.write", { updateFeed: feed });
      return api("update.check", {}).finally(() => api("settings.write", { updateFeed }));
    },
  ],
  [
    "a list of models",
    /sent more than 8 MB/,
    async ({ api, rig }) => {
      const { url } = await startEndpoint(rig, { "/v1/models": (_, response) => response.write(" ".repeat(9 * MB)) });
      return api("provider.discover", {
        name: "big",
        config: { baseUrl: `${url}/v1`, api: "openai-completions" },
        confirmed: ["127.0.0.1"],
      });
    },
  ],
  [
    "a host's reply",
    /reply is larger than 128 MB.*app-server/,
    async ({ api }) => {
      await api("host.save", { name: "loud", reach: { type: "command", command: ["cat", "/dev/zero"] } });
      return api("host.connect", { name: "loud" }).finally(() => api("host.remove", { name: "loud" }));
    },
  ],
  [
    "a host's unanswered calls",
    /has yet to answer 128 calls.*Try again/,
    async ({ api }) => {
      await api("host.save", { name: "mute", reach: { type: "command", command: ["sleep", "600"] } });
      const calls = many(129, () => api("workspace.read", { workspace: "any@mute" }));
      return Promise.race(calls).finally(() => api("host.remove", { name: "mute" }));
    },
  ],
  [
    "a cron expression",
    /not a cron expression/,
    ({ api }) => api("schedule.preview", { when: { type: "cron", expression: `${"1,".repeat(3e6)}1 * * *` } }),
  ],
  [
    "terminals",
    /^50, then .*50 terminals are open.*Close one/,
    ({ api, workspace }) => exhaust(() => api("terminal.open", { workspace, columns: 80, rows: 24 })),
  ],
  [
    "tasks",
    /^20, then .*20 tasks are running.*Cancel one/,
    ({ api }) => exhaust(() => api("provider.login", { name: "openai", method: "key" })),
  ],
  [
    "schedules",
    /^200, then .*can be 200 schedules.*Remove one/,
    ({ api, workspace }) =>
      exhaust(() =>
        api("schedule.save", {
          workspace,
          prompt: "Go",
          paused: true,
          when: { type: "cron", expression: "0 9 * * *" },
        }),
      ),
  ],
  [
    "hosts",
    /^200, then .*There are 200 hosts.*Remove one/,
    ({ api }) =>
      exhaust((index) => api("host.save", { name: `h${index}`, reach: { type: "command", command: ["/missing"] } })),
  ],
];

/** What the user has, which no refusal may touch. */
let holdings: () => Promise<unknown>;
let before: unknown;

test.beforeAll(async ({ rig }) => {
  const { api, workspace, session } = await place(rig);
  await api("session.prompt", { session, text: "Keep this" });
  await untilIdle(rig, session);
  await api("file.write", { workspace, path: "kept", text: "And this" });
  await api("secret.set", { name: "KEY", value: "and this" });
  holdings = async () => [
    (await api("session.read", { session })).items,
    await api("file.read", { workspace, path: "kept" }),
    await api("secret.list", {}),
    await api("settings.read", {}),
    await api("provider.read", { name: "scripted" }),
  ];
  before = await holdings();
});

for (const [limit, words, exceed] of cases) {
  test(`past the limit of ${limit}`, async ({ rig }) => {
    const here = await place(rig);
    const outcome = await (async () => exceed(here))().catch(String);
    expect((typeof outcome === "string" ? outcome : JSON.stringify(outcome)).slice(0, 3000)).toMatch(words);
    expect(await holdings()).toEqual(before);
  });
}
