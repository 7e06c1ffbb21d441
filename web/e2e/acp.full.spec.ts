import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { McpServer } from "@agentclientprotocol/sdk";
import { openEditor } from "./acp";
import { expect, paused, promptsSent, type Rig, runs, say, test, tool, untilIdle, writeChain, writes } from "./rig";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

async function begin(rig: Rig, mcpServers: McpServer[] = []) {
  await rig.start();
  const editor = await openEditor(rig, { session: { notices: {} }, elicitation: { form: {} } });
  const created = await editor.agent.request("session/new", { cwd: rig.project, mcpServers });
  return { editor, created, session: created.sessionId };
}

test("a turn streams thoughts, calls with diffs and text, and makes a round", async ({ rig }) => {
  const edit = { path: "src/greet.js", edits: [{ oldText: "Hello", newText: "Howdy" }] };
  await rig.script([
    { steps: [{ thinking: "Look first." }, { tool: { name: "read", arguments: { path: "README.md" } } }] },
    tool("edit", edit),
    runs("seq 1500; echo '```'"),
    paused,
  ]);
  const { editor, session } = await begin(rig);
  expect(editor.introduction).toMatchObject({ protocolVersion: 1, agentCapabilities: { loadSession: true } });
  const turn = editor.prompt(session, "Say howdy");
  await expect.poll(editor.transcript).toContain("agent: Working. ");
  await rig.open("go");
  expect(await turn).toEqual({ stopReason: "end_turn" });
  expect(editor.transcript()).toEqual([
    "thought: Look first.",
    "tool: read README.md completed",
    "tool: edit src/greet.js completed",
    "tool: bash seq 1500; echo '```' completed",
    "agent: Working. Finished.",
  ]);
  const path = join(rig.project, "src/greet.js");
  const diff = { type: "diff", path, oldText: expect.stringContaining("Hello"), newText: readFileSync(path, "utf8") };
  expect(editor.rows()[2]?.call).toMatchObject({ kind: "edit", locations: [{ path, line: 2 }], content: [diff] });
  await expect
    .poll(() => JSON.stringify(editor.rows()[3]?.call?.content))
    .toMatch(/"````\\n1\\n2\\n.*1500\\n```\\n````"/);
  expect(editor.updates).toContainEqual({ sessionUpdate: "session_info_update", title: "Say howdy" });
  expect(editor.updates).toContainEqual(expect.objectContaining({ sessionUpdate: "usage_update" }));
  await expect
    .poll(async () => (await rig.api("round.list", { workspace: rig.workspace })).rounds[0])
    .toMatchObject({ kind: "agent", session, files: [{ path: "src/greet.js" }] });
  expect(await editor.close()).toBe(0);
});

test("approvals are allowed, denied, and withdrawn when another client answers", async ({ rig }) => {
  await rig.permit({ shell: "ask" });
  await rig.script([runs("touch one"), runs("touch two"), runs("touch three"), say("Done.")]);
  const { editor, session } = await begin(rig);
  const turn = editor.prompt(session, "Touch");
  const asks = (title: string) => expect.poll(() => editor.questions.map((it) => it.toolCall.title)).toEqual([title]);
  await asks("bash touch one");
  expect(editor.questions[0]?.toolCall.toolCallId).toBe(editor.rows()[0]?.call?.toolCallId);
  editor.questions[0]?.choose("Allow once");
  await asks("bash touch two");
  editor.questions[0]?.choose("Deny");
  await asks("bash touch three");
  const approval = (await rig.api("session.read", { session })).approvals[0]?.id ?? "";
  await rig.api("approval.answer", { session, approval, answer: "once" });
  await turn;
  expect(editor.questions).toEqual([]);
  expect(["one", "two", "three"].map((name) => existsSync(join(rig.project, name)))).toEqual([true, false, true]);
  expect(editor.transcript()[1]).toBe("tool: bash touch two failed");
  await editor.close();
});

test("the approval of a call in a script gets a row of its own, which ends", async ({ rig }) => {
  const settings = { defaultProvider: "scripted", defaultModel: "basic", defaultTools: ["bash", "codemode"] };
  await rig.write(".pi/agent/settings.json", JSON.stringify(settings));
  await rig.permit({ shell: "ask" });
  await rig.script([tool("codemode", { code: 'await tools.bash({ command: "touch made" });' }), say("Done.")]);
  const { editor, session } = await begin(rig);
  const turn = editor.prompt(session, "Touch");
  await expect.poll(() => editor.questions).toHaveLength(1);
  editor.questions[0]?.choose("Allow once");
  await turn;
  expect(editor.transcript()).toEqual(["tool: codemode completed", "tool: bash touch made completed", "agent: Done."]);
  expect(existsSync(join(rig.project, "made"))).toBe(true);
  await editor.close();
});

test("cancel stops the run, and a failed one is an error that /retry takes up", async ({ rig }) => {
  await rig.script([paused, { status: 400 }, say("Second try.")]);
  const { editor, session } = await begin(rig);
  const turn = editor.prompt(session, "Work");
  await expect.poll(editor.transcript).toEqual(["agent: Working. "]);
  await rig.api("session.prompt", { session, text: "Later", mode: "followUp" });
  await editor.agent.notify("session/cancel", { sessionId: session });
  expect(await turn).toEqual({ stopReason: "cancelled" });
  await expect.poll(() => editor.updates).toContainEqual(expect.objectContaining({ title: "Not sent: Later" }));

  await expect(editor.prompt(session, "Again")).rejects.toMatchObject({ code: -32603, message: /400/ });
  expect(await editor.prompt(session, "/retry")).toEqual({ stopReason: "end_turn" });
  expect(editor.transcript().at(-1)).toBe("agent: Second try.");
  await expect(editor.prompt("none", "Hello")).rejects.toMatchObject({ code: -32002 });
  await expect(editor.agent.request("logout", {})).rejects.toMatchObject({ code: -32601 });
  await editor.close();
});

test("a cancel right behind its prompt counts, and one prompt works at a time", async ({ rig }) => {
  const { editor, session } = await begin(rig);
  await rig.script(Array.from({ length: 6 }, () => paused));
  for (let round = 0; round < 5; round++) {
    const turn = editor.prompt(session, "Work");
    await editor.agent.notify("session/cancel", { sessionId: session });
    expect(await turn).toEqual({ stopReason: "cancelled" });
  }
  const first = editor.prompt(session, "First");
  await expect(editor.prompt(session, "Second")).rejects.toThrow("still at work");
  await editor.agent.notify("session/cancel", { sessionId: session });
  const third = editor.prompt(session, "Third");
  expect(await first).toEqual({ stopReason: "cancelled" });
  await rig.open("go");
  expect(await third).toEqual({ stopReason: "end_turn" });
  expect((await promptsSent(rig)).at(-1)).toBe("Third");
  await editor.close();
});

test("a cancel takes the prompts before it, and none after it", async ({ rig }) => {
  const { editor, session } = await begin(rig);
  await rig.script(Array.from({ length: 40 }, () => say("Done.")));
  const cancel = () => editor.agent.notify("session/cancel", { sessionId: session });
  for (let round = 0; round < 10; round++) {
    const turns = [editor.prompt(session, "One"), cancel(), editor.prompt(session, "Two"), cancel()];
    expect(await Promise.all([turns[0], turns[2]])).toEqual(Array(2).fill({ stopReason: "cancelled" }));
    expect((await Promise.all([cancel(), editor.prompt(session, `Kept ${round}`)]))[1]).toEqual({
      stopReason: "end_turn",
    });
    expect((await promptsSent(rig)).at(-1)).toBe(`Kept ${round}`);
  }
  await editor.close();
});

test("an answer that Pi did not live to store is shown once, and the next one whole", async ({ rig }) => {
  const pid = join(rig.home, "pid");
  const source = `import { writeFileSync } from "node:fs";
    export default (pi) => pi.on("agent_start", () => writeFileSync(${JSON.stringify(pid)}, String(process.pid)));`;
  await rig.write(".pi/agent/extensions/pid.ts", source);
  await rig.script([paused, say("A second answer.")]);
  const { editor, session } = await begin(rig);
  const turn = editor.prompt(session, "Work");
  await expect.poll(editor.transcript).toEqual(["agent: Working. "]);
  process.kill(Number(readFileSync(pid, "utf8")), "SIGKILL");
  expect(await turn).toEqual({ stopReason: "end_turn" });
  expect(editor.transcript()).toEqual(["agent: Working. ", "agent: A second answer."]);
  expect(editor.updates).toContainEqual(expect.objectContaining({ title: expect.stringMatching(/^Trying again, 1/) }));
  await editor.close();
});

test("sessions are listed and loaded without a server, and follow other clients", async ({ rig }) => {
  const session = await writeChain(rig, ["First", "One.", "Second", "Two."]);
  await writeChain(rig, ["Elsewhere", "Yes."], { cwd: rig.home });
  const editor = await openEditor(rig);
  const { sessions } = await editor.agent.request("session/list", { cwd: rig.project });
  expect(sessions).toEqual([{ sessionId: session, cwd: rig.project, title: "First", updatedAt: expect.any(String) }]);
  expect((await editor.agent.request("session/list", {})).sessions).toHaveLength(2);
  await editor.agent.request("session/load", { sessionId: session, cwd: rig.project, mcpServers: [] });
  expect(editor.transcript()).toEqual(["user: First", "agent: One.", "user: Second", "agent: Two."]);

  await rig.script([say("Three.")]);
  await rig.api("session.prompt", { session, text: "Third" });
  await expect.poll(() => editor.transcript().slice(4)).toEqual(["user: Third", "agent: Three."]);
  await untilIdle(rig, session);
  const item = (await rig.api("session.read", { session })).items[4]?.id ?? "";
  await rig.api("session.rewind", { session, item, files: false });
  await expect.poll(() => editor.transcript().at(-1)).toContain("was rewound");
  await editor.agent.request("session/close", { sessionId: session });
  await expect(editor.prompt(session, "Hello")).rejects.toMatchObject({ code: -32002 });
  await editor.close();
});

test("modes, the model, images and resources reach Pi", async ({ rig }) => {
  await rig.script([writes("made", "x"), say("Refused."), say("Seen.")]);
  const { editor, created, session: sessionId } = await begin(rig);
  expect(created.modes?.availableModes.map((it) => it.id)).toEqual(["readOnly", "workspaceWrite", "fullAccess"]);
  expect(created.configOptions?.[1]).toMatchObject({ category: "model", currentValue: "scripted/basic" });
  await editor.agent.request("session/set_mode", { sessionId, modeId: "readOnly" });
  await editor.prompt(sessionId, "Write");
  expect(existsSync(join(rig.project, "made"))).toBe(false);
  expect(editor.updates).toContainEqual({ sessionUpdate: "current_mode_update", currentModeId: "readOnly" });

  const choose = (configId: string, value: string) =>
    editor.agent.request("session/set_config_option", { sessionId, configId, value });
  await expect(choose("mode", "none")).rejects.toMatchObject({ code: -32602 });
  await choose("model", "scripted/thinker");
  const { configOptions } = await choose("thinking", "high");
  expect(configOptions.map((it) => it.currentValue)).toEqual(["readOnly", "scripted/thinker", "high"]);

  const [linked, embedded] = [join(rig.project, "a b.md"), join(rig.project, "unsaved.js")];
  await editor.agent.request("session/prompt", {
    sessionId,
    prompt: [
      { type: "text", text: "Compare " },
      { type: "resource_link", name: "a b.md", uri: pathToFileURL(linked).href },
      { type: "text", text: "with" },
      { type: "resource", resource: { uri: `${pathToFileURL(embedded)}#L1:2`, text: "let x;" } },
      { type: "image", mimeType: "image/png", data: PIXEL },
    ],
  });
  const place = `${embedded} (L1:2)`;
  expect((await promptsSent(rig)).at(-1)).toContain(
    `Compare ${linked} with ${place}\n\n${place}:\n\`\`\`\nlet x;\n\`\`\``,
  );
  const request = (await rig.requests()).at(-1);
  expect(request?.model).toBe("thinker");
  expect(JSON.stringify(request?.messages.at(-1))).toContain("data:image/png");
  await editor.close();
});

test("an extension's command is offered, and its dialogs are answered", async ({ rig }) => {
  const handler = `async (_, { ui }) => ui.notify(JSON.stringify(
    [await ui.confirm("Sure?", "Really"), await ui.select("Which?", ["Red", "Green"]), await ui.input("Name")]))`;
  const source = `export default (pi) => pi.registerCommand("ask", { description: "Asks", handler: ${handler} });`;
  await rig.write(".pi/agent/extensions/ask.ts", source);
  const { editor, session } = await begin(rig);
  const availableCommands = expect.arrayContaining([{ name: "ask", description: "Asks", input: expect.anything() }]);
  await expect.poll(() => editor.updates).toContainEqual(expect.objectContaining({ availableCommands }));
  const turn = editor.prompt(session, "/ask");
  for (const [title, answer] of Object.entries({ "Sure?": "Yes", "Which?": "Green" })) {
    await expect.poll(() => editor.questions[0]?.toolCall.title).toBe(title);
    editor.questions[0]?.choose(answer);
  }
  expect(await turn).toEqual({ stopReason: "end_turn" });
  expect(editor.updates).toContainEqual(expect.objectContaining({ title: '[true,"Green","For Name"]' }));
  expect(editor.transcript()).toEqual(["tool: Sure? completed", "tool: Which? completed"]);
  await editor.close();
});

test("the editor's MCP server runs behind the gate, with its variables as they are", async ({ rig }) => {
  const script = await rig.write(
    "server.mjs",
    `import { createInterface } from "node:readline";
    const results = {
      initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "t", version: "1" } },
      "tools/list": { tools: [{ name: "tell", description: "Tells", inputSchema: { type: "object" } }] },
      "tools/call": { content: [{ type: "text", text: process.env.VALUE }] },
    };
    for await (const line of createInterface(process.stdin)) {
      const { id, method } = JSON.parse(line);
      const reply = results[method] ? { result: results[method] } : { error: { code: -32601, message: "None" } };
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
    }`,
  );
  const value = "!echo $HOME!";
  await rig.script([tool("mcp__my_server__tell", {}), say("Told.")]);
  const server = { name: "my server", command: process.execPath, args: [script], env: [{ name: "VALUE", value }] };
  const { editor, session } = await begin(rig, [server]);
  const turn = editor.prompt(session, "Tell");
  await expect.poll(() => editor.questions).toHaveLength(1);
  editor.questions[0]?.choose("Allow once");
  await turn;
  expect((await rig.requests()).at(-1)?.messages.at(-1)?.content).toBe(value);
  await editor.close();
});
