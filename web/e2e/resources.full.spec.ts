import { existsSync, readFileSync } from "node:fs";
import { button, expect, expectAccessible, messageBox, openApp, openSettings, rowsOf, say, send, test } from "./rig";

const skill = (name: string) => `---\nname: ${name}\ndescription: Knows how to ${name}\n---\nDo it well.`;

const SERVER = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, params } = JSON.parse(line);
  const tools = [{ name: "look", description: "Looks a row up", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }];
  const result = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "db", version: "1" }, tools };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
});`;

test("a session goes on without a broken extension, and skills are managed", async ({ page, rig }) => {
  await rig.write(".pi/agent/extensions/guard.ts", "throw new Error('No licence');");
  const tidy = await rig.write(".pi/agent/skills/tidy.md", skill("tidy"));
  await rig.write(".agents/skills/deploy/SKILL.md", skill("deploy"));
  await rig.write(".pi/agent/prompts/review.md", "Review the last commit.");
  await rig.script([say("Here I am.")]);
  await openApp(page, rig);
  await expect(button(page, "Go on without guard")).toBeVisible();
  await openSettings(page, "Skills & extensions");
  await expect(rowsOf(page, "Extensions").first()).toContainText("No licence");
  await button(page, /^tidy/).click();
  await button(page, "Hide from the model").click();
  await expect(page.getByRole("region", { name: "Text of tidy" })).toContainText("disable-model-invocation: true");
  await expectAccessible(page);
  await button(page, "Delete").click();
  await page.getByRole("dialog", { name: "Delete the skill tidy" }).getByRole("button", { name: "Delete" }).click();
  await expect(rowsOf(page, "Skills")).toHaveText([/deploy/, /artifacts\s*Built in/]);
  expect(existsSync(tidy)).toBe(false);
  await page.getByRole("switch", { name: "Use deploy" }).click();
  const switches = async () => (await rig.api("workspace.settings", { workspace: rig.workspace })).settings.skills;
  await expect.poll(switches).toEqual({ deploy: { enabled: false } });
  await button(page, "Close").click();

  await send(page, "Hello");
  const held = page.getByRole("log");
  await expect(held.getByRole("button", { name: "Go on without guard" })).toBeVisible();
  await held.getByRole("button", { name: "Go on without guard" }).click();
  await expect(held).toContainText("Here I am.");
});

test("a package's command appears, and an MCP server is added and edited", async ({ page, rig }) => {
  await rig.write("kit/package.json", '{"version": "1.2.0", "description": "The tools of the team"}');
  await rig.write("kit/prompts/ship.md", "Ship it.");
  const script = await rig.write("db.js", SERVER);
  await rig.write(".pi/agent/mcp.json", '{"mcpServers": {"tickets": {"command": "no-such-program"}}}');
  // That server's warning comes at any moment, and has too little contrast while it fades in.
  await page.emulateMedia({ reducedMotion: "reduce" });
  await openApp(page, rig);
  await openSettings(page, "Packages");
  for (const [source, said] of [
    ["nothing", "write npm:nothing"],
    ["./nope", "does not exist"],
    ["~/kit", "The tools of the team"],
  ] as const) {
    await page.getByRole("textbox", { name: "Package" }).fill(source);
    await button(page, "Install").click();
    await expect(page.getByRole("dialog")).toContainText(said);
    await expect(page.getByRole("dialog")).not.toContainText("Installing");
  }
  const scope = await page.getByRole("radio", { name: "This workspace" }).boundingBox();
  expect((await button(page, "Install").boundingBox())?.y).toBeLessThanOrEqual(scope?.y ?? 0);
  await expectAccessible(page);

  await button(page, "MCP servers").click();
  await page.setViewportSize({ width: 1280, height: 800 });
  await button(page, "Add a server").click();
  await expect(page.getByLabel("Name", { exact: true })).toBeFocused();
  await expect(button(page, "Save").locator("..")).toBeInViewport({ ratio: 1 });
  await page.getByLabel("Name", { exact: true }).fill("db");
  await page.getByLabel("Command line").fill(`node "${script}"`);
  await page.getByLabel("Environment").fill("KEY=hunter2");
  await expectAccessible(page);
  await button(page, "Save").click();
  await expect(rowsOf(page, "MCP servers")).toContainText([/Connected · 1 tool(?!s)/, "no-such-program"]);
  await button(page, /^db/).click();
  await button(page, "Edit").click();
  await expect(page.getByLabel("Environment")).toHaveValue("KEY=••••••");
  await page.getByLabel("Time-out in seconds").fill("20");
  await button(page, "Save").click();
  await expect(button(page, "Save")).toBeHidden();
  await expect(page.getByRole("region", { name: "Tools of db" })).toContainText("Looks a row up");
  const { db } = JSON.parse(readFileSync(`${rig.agent}/mcp.json`, "utf8")).mcpServers;
  expect(db).toEqual({ command: "node", args: [script], env: { KEY: "hunter2" }, timeout: 20 });
  await expectAccessible(page);
  await page.getByRole("switch", { name: "Use db" }).click();
  await expect(rowsOf(page, "MCP servers").first()).not.toContainText("Connected");
  await button(page, "Close").click();
  await messageBox(page).fill("/shi");
  await expect(page.getByRole("option", { name: /ship/ })).toBeVisible();
});
