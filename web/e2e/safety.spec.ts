import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import {
  button,
  expect,
  freePort,
  messageBox,
  openApp,
  openSettings,
  type Rig,
  rowsOf,
  runs,
  say,
  send,
  test,
  untilIdle,
} from "./rig";

const card = (page: Page) => page.getByRole("region", { name: /^Pi wants/ });
const preset = (page: Page) => page.getByRole("button", { name: /^Permissions: / });
const offered = async (rig: Rig) => (await rig.requests()).at(-1)?.tools?.map((tool) => tool.function.name);
const extension = (name: string) =>
  `export default (pi) => pi.registerCommand("${name}", { description: "Ours", handler: async () => {} });`;

test("a preset and a tool list hold from the next call, and over a restart", async ({ page, rig }) => {
  await rig.permit({ shell: "ask" });
  await rig.script([say("Looked."), runs("touch made"), say("Made."), say("Limited.")]);
  const session = await openApp(page, rig);
  const turn = async (answer: string) => {
    await send(page, "Go");
    await expect(page.getByRole("log")).toContainText(answer);
    await untilIdle(rig, session);
  };
  await expect(preset(page)).toHaveText("Workspace write");
  await preset(page).click();
  await page.getByRole("option", { name: /^Read only.*changes nothing/ }).click();
  await expect(preset(page)).toHaveText("Read only");
  await turn("Looked.");
  expect(await offered(rig)).toContain("read");
  expect(await offered(rig)).not.toContain("write");

  await page.keyboard.press("Control+K");
  await page.getByRole("option", { name: "Switch to Full access" }).click();
  await expect(preset(page)).toHaveText("Full access");
  await turn("Made.");
  expect(existsSync(join(rig.project, "made"))).toBe(true);

  await preset(page).click();
  await page.getByRole("option", { name: "Choose the session's tools" }).click();
  await page.getByRole("checkbox", { name: "bash" }).uncheck();
  await button(page, "Save").click();
  await expect(preset(page)).toHaveText(/Full access · \d+ tools/);
  await rig.restart();
  await page.reload();
  await expect(preset(page)).toHaveText(/Full access · \d+ tools/);
  await turn("Limited.");
  expect(await offered(rig)).toContain("write");
  expect(await offered(rig)).not.toContain("bash");
  await send(page, "/tools");
  await page.getByRole("checkbox", { name: "All tools" }).check();
  await button(page, "Save").click();
  await expect(preset(page)).toHaveText("Full access");
});

test("Always allow stores the rule that it shows, until that is revoked", async ({ page, rig }) => {
  await rig.script([runs("git add src"), runs("git add README.md"), say("Added."), runs("git add -A")]);
  await openApp(page, rig);
  await send(page, "Add it");
  await expect(card(page)).toContainText("It changes the git repository.");
  const rule = "Change the repository with git add with any arguments";
  await expect(button(page, "Always allow")).toHaveAccessibleDescription(rule);
  await button(page, "Always allow").click();
  await expect(page.getByRole("log")).toContainText("Added.");

  await openSettings(page, "Permissions");
  await expect(page.getByRole("dialog")).toContainText("Commands Sandbox");
  await expect(rowsOf(page, "Recent decisions")).toHaveText([/git add README.md.*by a rule/, /git add src.*by you/]);
  await expect(rowsOf(page, "Always allowed")).toHaveText([`${rule}Revoke`]);
  await button(page, "Revoke").click();
  await expect(page.getByText("No rules yet")).toBeVisible();
  await page.keyboard.press("Escape");
  await send(page, "Again");
  await expect(card(page)).toContainText("git add -A");
});

test("a card says why it asks, and whether the sandbox holds", async ({ page, rig }) => {
  await rig.write(
    ".pi/agent/extensions/deploy.ts",
    `export default (pi) => pi.registerTool({ name: "deploy", label: "Deploy", description: "Ships it",
      parameters: { type: "object", properties: {} }, execute: async () => ({ content: [] }) });`,
  );
  const credential = await rig.write(".ssh/config", "Host example\n");
  const uses = (name: string, args: object) => ({ steps: [{ tool: { name, arguments: args } }] });
  const cases = [
    [
      runs("npm install", { access: "network", reason: "To fetch <b>the</b> dependencies" }),
      /It needs the network\..*To fetch <b>the<\/b> dependencies.*npm install.*Runs in the sandbox/s,
    ],
    [
      runs("make install", { access: "outside", reason: "It installs" }),
      /It asks to leave the sandbox\..*It installs.*Runs outside the sandbox/s,
    ],
    [uses("read", { path: credential }), `It reads where credentials are kept: ${credential}`],
    [uses("write", { path: ".git/config", content: "[core]" }), /controls git.*\.git\/config.*\[core\]/s],
    [uses("deploy", {}), "It runs outside the gate and the sandbox"],
  ] as const;
  await rig.script(cases.map(([reply]) => reply));
  await openApp(page, rig);
  await send(page, "Go");
  for (const [, text] of cases) {
    await expect(card(page)).toContainText(text);
    await button(page, "Deny").click();
  }
  await expect(card(page)).toBeHidden();
});

test("the page says when there is no sandbox, and why", async ({ page, rig }) => {
  await rig.write(
    ".pi/agent/extensions/bash.ts",
    `export default (pi) => pi.registerTool({ name: "bash", label: "Bash", description: "Runs a command",
      parameters: { type: "object", properties: { command: { type: "string" } } },
      execute: async () => ({ content: [] }) });`,
  );
  await rig.script([runs("touch made")]);
  await openApp(page, rig);
  await send(page, "Go");
  const notice = page.getByRole("status").filter({ hasText: "the sandbox is not available" });
  await expect(notice).toContainText(/extension/);
  await expect(card(page)).toContainText("Runs outside the sandbox");
  await notice.getByRole("button", { name: "Dismiss" }).click();
  await expect(notice).toBeHidden();
  await preset(page).click();
  await expect(page.getByRole("dialog")).toContainText(/the sandbox is not available.*extension/);
});

test("a project's claims are shown, and take effect only while they are trusted", async ({ page, rig }) => {
  const file = join(rig.project, ".pi/extensions/own.ts");
  await rig.write(file, extension("first"));
  await rig.permit({ network: "allow" });
  await openApp(page, rig);
  const ask = page.getByRole("region", { name: "Trust this project?" });
  await expect(ask).toContainText("own.ts");
  await expect(ask).toContainText("network: allow");
  await button(page, "Not now").click();
  await page.reload();
  await messageBox(page).fill("/first");
  await messageBox(page).press("Enter");
  await expect(page.getByText("There is no command /first")).toBeVisible();
  await expect(ask).toBeHidden();

  await page.getByRole("button", { name: "Not trusted" }).click();
  await expect(ask).toBeVisible();
  await rig.write(file, extension("second"));
  await button(page, "Trust").click();
  await expect(ask.getByRole("alert")).toContainText("The project changed");
  await button(page, "Trust").click();
  await expect(page.getByRole("button", { name: "Not trusted" })).toBeHidden();
  await messageBox(page).fill("/sec");
  await expect(page.getByRole("option", { name: "/second" })).toBeVisible();
  await messageBox(page).clear();

  await rig.write(file, extension("third"));
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await expect(ask).toContainText("Changed");
  await button(page, "Trust").click();
  await expect(ask).toBeHidden();
  await rig.permit({ network: "allow", git: "allow" });
  await send(page, "Hello");
  await expect(ask).toContainText("git: allow");
  await button(page, "Trust").click();

  await openSettings(page, "Permissions");
  await expect(page.getByRole("dialog")).toContainText("Network Allow");
  await button(page, "Take trust back").click();
  await expect(page.getByRole("dialog")).toContainText("Network Ask");
  await expect(button(page, "Take trust back")).toBeHidden();
  await button(page, "Change them").click();
  await expect(page.getByRole("heading", { name: "Permissions", exact: true })).toBeFocused();
  await expect(page.getByRole("radiogroup", { name: "Network" })).toBeInViewport();
  await page.keyboard.press("Escape");
  await expect(ask).toContainText("own.ts");
});

test("a secret reaches only a command that names it, and never shows", async ({ page, rig }) => {
  await rig.script([runs('echo "got $API_KEY, length $(printenv API_KEY | wc -c)"'), say("Used.")]);
  await openApp(page, rig);
  await openSettings(page, "Secrets");
  await page.getByRole("textbox", { name: "Name" }).fill("API_KEY");
  await page.getByRole("textbox", { name: "Value" }).fill("an-old-value");
  await page.keyboard.press("Enter");
  await rowsOf(page, "Secrets").getByRole("button", { name: "Replace" }).click();
  await page.keyboard.type("the-newer-value\n");
  await expect(page.getByRole("textbox", { name: "Value" })).toHaveValue("");
  await expect(page.getByText("Secrets are encrypted with a key in")).toBeVisible();
  await page.keyboard.press("Escape");

  await send(page, "Use it");
  await expect(card(page)).toContainText("It gets the value of a secret: API_KEY");
  await expect(button(page, "Always allow")).toHaveAccessibleDescription(/^Give the secret API_KEY to echo "got/);
  await button(page, "Allow once").click();
  await expect(page.getByRole("log")).toContainText("Used.");
  await page.getByRole("button", { name: /^Ran echo/ }).click();
  await expect(page.locator(".terminal")).toContainText("length 16");
  expect(await page.content()).not.toContain("newer-value");

  await openSettings(page, "Secrets");
  await button(page, "Remove API_KEY").click();
  await button(page, "Remove for good").click();
  await expect(page.getByText("No secrets yet")).toBeVisible();
});

test("a dev server in the sandbox is listed, reached from the browser, and ended", async ({ page, context, rig }) => {
  const port = await freePort();
  await rig.write(
    join(rig.project, "serve.cjs"),
    `require("node:http").createServer((_, response) => response.end("Served")).listen(${port}, "127.0.0.1");`,
  );
  await rig.script([
    {
      steps: [{ wait: "go" }, { tool: { name: "bash", arguments: { command: "node serve.cjs > serve.log 2>&1 &" } } }],
    },
  ]);
  await openApp(page, rig);
  await send(page, "Serve it");
  await button(page, "Processes").click();
  await expect(page.getByText("Nothing is running")).toBeVisible();
  await rig.open("go");
  await expect(rowsOf(page, "Processes")).toHaveText([/node serve\.cjs.*Sandboxed.*\ds/]);

  const opened = context.waitForEvent("page");
  await page.getByRole("link", { name: `Open port ${port}` }).click();
  await expect((await opened).locator("body")).toHaveText("Served");
  await button(page, "End").click();
  await expect(page.getByText("Nothing is running")).toBeVisible();
  await expect(fetch(`http://127.0.0.1:${port}`)).rejects.toThrow();
});
