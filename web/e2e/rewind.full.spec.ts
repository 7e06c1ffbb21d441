import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import {
  button,
  expect,
  expectAccessible,
  messageBox,
  openApp,
  openSettings,
  paused,
  type Rig,
  rowsOf,
  runs,
  say,
  send,
  test,
  untilIdle,
  writes,
} from "./rig";

test.use({ reducedMotion: "reduce" });

const log = (page: Page) => page.getByRole("log");
const dialog = (page: Page) => page.getByRole("dialog");
const changed = (page: Page) => page.getByRole("group", { name: "Changed files" });
const read = (rig: Rig, path: string) => readFile(join(rig.project, path), "utf8");

test("a command's card and the answer list the files, and each opens its diff", async ({ page, rig }) => {
  const command = "for name in a b c d; do echo text of $name > src/$name.js; done; echo KEY=1 > .env";
  await rig.script([runs(command), say("Four modules.")]);
  await openApp(page, rig);
  await send(page, "Add four modules");
  await expect(changed(page)).toContainText("4 files");
  await button(page, /changed 5 files/).click();
  await expect(rowsOf(page, "Files that the command changed")).toHaveText(
    ["a", "b", "c", "d"].map((n) => `src/${n}.js`),
  );
  await expect(log(page)).toContainText("Changed, but left out of rounds: .env");
  await button(page, "More").click();
  await expect(changed(page).getByRole("listitem")).toHaveCount(4);
  await expect(changed(page)).toContainText(".env");
  await expectAccessible(page);

  const back = () => page.getByRole("navigation", { name: "Tabs" }).getByRole("link").click();
  for (const [link, text] of [
    [button(page, "src/d.js +1"), "text of d"],
    [button(page, "src/c.js"), "text of c"],
    [button(page, "Show what this changed"), "text of a"],
  ] as const) {
    await link.click();
    await expect(page.locator(".diff").getByText(text)).toBeInViewport();
    await back();
  }

  await button(page, "Edit or rewind").click();
  await expect(dialog(page).getByRole("status")).toContainText(/cannot be taken back.*\.env/);
  await page.getByRole("radio", { name: "Conversation only" }).check();
  await button(page, "Rewind").click();
  await expect(messageBox(page)).toHaveValue("Add four modules");
  await expect(messageBox(page)).toBeFocused();
  expect(await read(rig, "src/a.js")).toBe("text of a\n");
});

test("a rewind of files waits for a choice where the user has edited the same lines", async ({ page, rig }) => {
  const greet = "export function greet(name) {\n  return 'Ciao, ' + name;\n}\n";
  await rig.script([
    writes("README.md", "# Greeter\n\nSays ciao.\n"),
    writes("src/greet.js", greet),
    writes("src/new.js", "export const language = 'it';\n"),
    say("It greets in Italian now."),
  ]);
  await openApp(page, rig);
  await send(page, "Make it Italian");
  await expect(changed(page)).toContainText("3 files");
  await rig.write("project/README.md", "# Greeter\n\nSays salve.\n");
  await rig.write("project/src/greet.js", greet.replace("Ciao", "Salve"));

  await button(page, "Edit or rewind").click();
  await expect(rowsOf(page, "Files that have changed since")).toHaveCount(2);
  await expect(dialog(page)).toContainText("Says hello.");
  await expectAccessible(page);
  await button(page, "Cancel").click();
  expect(await read(rig, "src/new.js")).toContain("language");

  await button(page, "Edit or rewind").click();
  await page.getByRole("radio", { name: "Files only" }).check();
  await page.getByRole("radiogroup", { name: "src/greet.js" }).getByRole("radio", { name: "Revert" }).check();
  await button(page, "Rewind").click();
  await expect(button(page, "Redo")).toBeVisible();
  // The file that was kept can still be taken back.
  await expect(changed(page)).not.toContainText("Undone");
  await expect(log(page)).toContainText("It greets in Italian now.");
  await expect(messageBox(page)).toHaveValue("");
  expect(await read(rig, "README.md")).toContain("Says salve.");
  expect(await read(rig, "src/greet.js")).toContain("Hello");
  expect(existsSync(join(rig.project, "src/new.js"))).toBe(false);

  await button(page, "Redo").click();
  await expect.poll(() => read(rig, "src/greet.js")).toContain("Salve");
});

test("a run is stopped for an edit, and what it has written so far goes back", async ({ page, rig }) => {
  await rig.script([writes("half.txt", "half done\n"), paused]);
  await openApp(page, rig);
  await send(page, "Begin");
  await expect(log(page)).toContainText("Working.");
  await button(page, "Stop the run, and edit or rewind").click();
  await expect(dialog(page)).toContainText("half done");
  await button(page, "Rewind").click();
  await expect(messageBox(page)).toHaveValue("Begin");
  expect(existsSync(join(rig.project, "half.txt"))).toBe(false);
  await button(page, "Redo").click();
  await expect(log(page)).toContainText("Working.");
  expect(await read(rig, "half.txt")).toBe("half done\n");
});

test("a file that another session may have changed is marked as shared", async ({ page, rig }) => {
  await rig.script([runs("touch mine; until [ -f theirs ]; do sleep 0.1; done"), runs("touch theirs")]);
  await openApp(page, rig);
  await send(page, "Wait for the other");
  await expect.poll(() => existsSync(join(rig.project, "mine"))).toBe(true);
  const { id: session } = await rig.api("session.create", { workspace: rig.workspace });
  await rig.api("session.prompt", { session, text: "Join in" });
  await expect(changed(page)).toContainText("Shared");
  await button(page, "More").click();
  await expect(changed(page)).toContainText(/at the same time: .*theirs/);
});

test("rounds that come late move no text, and older ones are read page by page", async ({ page, rig }) => {
  await rig.start();
  const { id: session } = await rig.api("session.create", { workspace: rig.workspace });
  for (let turn = 0; turn < 40; turn++) {
    await rig.script([writes(`file${turn}.txt`, "text\n"), say(`Answer ${turn}.`)]);
    await rig.api("session.prompt", { session, text: `Prompt ${turn}` });
    await untilIdle(rig, session);
  }
  // Small pages stand in for a long history.
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.routeWebSocket(/api\/ws/, (socket) => {
    const hub = socket.connectToServer();
    socket.onMessage(async (frame) => {
      const request = JSON.parse(String(frame));
      if (request.method !== "round.list") return hub.send(frame);
      await released;
      hub.send(JSON.stringify({ ...request, params: { ...request.params, limit: 3 } }));
    });
  });
  await openApp(page, rig, session);
  const answer = log(page).getByText("Answer 38.");
  await expect(answer).toBeInViewport();
  await expect(log(page).getByText("Answer 39.")).toBeInViewport();
  await page.evaluate(() => document.fonts.ready);
  const place = await answer.boundingBox();
  release();
  await expect(button(page, "file39.txt +1")).toBeInViewport();
  expect(await answer.boundingBox()).toEqual(place);
  await button(page, "Go to the first message").click();
  await expect(button(page, "file0.txt +1")).toBeInViewport();
});

test("rounds of one second are all read, and an answer for a view that has gone changes nothing", async ({
  page,
  rig,
}) => {
  await rig.start();
  const { id: session } = await rig.api("session.create", { workspace: rig.workspace });
  for (const name of ["one", "two"]) {
    await rig.script([writes(name, "text\n"), say("Written.")]);
    await rig.api("session.prompt", { session, text: `Write ${name}` });
    await untilIdle(rig, session);
  }
  const [{ time = 0 } = {}] = (await rig.api("session.read", { session })).items;
  let answerLate: (() => void) | undefined;
  await page.routeWebSocket(/api\/ws/, (socket) => {
    const hub = socket.connectToServer();
    socket.onMessage((frame) => {
      const { id, method, params } = JSON.parse(String(frame));
      if (method !== "round.list") return hub.send(frame);
      if (answerLate) return hub.send(JSON.stringify({ jsonrpc: "2.0", id, method, params: { ...params, limit: 1 } }));
      answerLate = () => socket.send(JSON.stringify({ jsonrpc: "2.0", id, result: { rounds: [], earlier: null } }));
    });
    hub.onMessage((frame) => {
      const reply = JSON.parse(String(frame));
      for (const round of reply.result?.rounds ?? []) round.time = time - (time % 1000);
      socket.send(JSON.stringify(reply));
    });
  });
  await openApp(page, rig, session);
  await expect.poll(() => answerLate).toBeDefined();
  await button(page, "New session").first().click();
  await expect(log(page).getByText("Write one")).toBeHidden();
  await page.goBack();
  await expect(button(page, "one +1")).toBeVisible();

  answerLate?.();
  await rig.script([paused]);
  await rig.api("session.prompt", { session, text: "Go on" });
  await expect(log(page).getByText("Working.")).toBeVisible();
  expect(await button(page, "one +1").isVisible()).toBe(true);
});

test("the settings say where rounds are kept, and how much they may take", async ({ page, rig }) => {
  await openApp(page, rig);
  await page.keyboard.press("ControlOrMeta+K");
  await page.getByRole("option", { name: "Workspace settings" }).click();
  await expect(dialog(page)).toContainText("git push --mirror show your prompts");
  await page.getByRole("radio", { name: "Private" }).check();
  await page.getByRole("textbox", { name: "Set-up command" }).fill("npm ci");
  await expectAccessible(page);
  await button(page, "Save").click();
  await expect(dialog(page)).toBeHidden();
  const { settings } = await rig.api("workspace.settings", { workspace: rig.workspace });
  expect(settings).toMatchObject({ rounds: "private", worktreeSetup: "npm ci" });

  await openSettings(page, "General");
  await page.getByRole("spinbutton", { name: "Megabytes of rounds" }).fill("200");
  await page.keyboard.press("Tab");
  await expect.poll(async () => (await rig.api("settings.read", {})).roundsMegabytes).toBe(200);
});
