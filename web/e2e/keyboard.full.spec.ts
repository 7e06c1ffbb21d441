import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import {
  button,
  expect,
  messageBox,
  openApp,
  openSettings,
  password,
  paused,
  promptsSent,
  runs,
  say,
  send,
  sessionOf,
  test,
  untilIdle,
  writeSession,
} from "./rig";

test("sign in, prompt, approve, review and rewind, by keyboard alone", async ({ page, rig }) => {
  const { keyboard } = page;
  const readme = () => readFile(join(rig.project, "README.md"), "utf8");
  const before = await readme();

  /** Tabs to it, and sees that the focus shows there. */
  async function reach(target: Locator, key = "Tab") {
    await expect(target).toBeAttached();
    const focused = () => target.evaluate((one) => one === document.activeElement);
    for (let presses = 0; presses < 60 && !(await focused()); presses++) await keyboard.press(key);
    await expect(target).toBeFocused();
  }
  async function press(target: Locator, key = "Tab") {
    await reach(target, key);
    await expect(target).toHaveCSS("outline-style", "solid");
    await expect(target).toHaveCSS("opacity", "1");
    await keyboard.press("Enter");
  }

  await rig.permit({ shell: "ask" });
  await rig.script([runs("echo Ciao >> README.md"), say("It says ciao."), say("Noted.")]);
  await rig.start();
  await page.goto(rig.url);
  await expect(page.getByLabel("Password")).toBeFocused();
  await keyboard.type(`${password}\n`);
  const session = await sessionOf(page);
  await expect(messageBox(page)).toBeFocused();
  await keyboard.type("Make it Italian\n");
  await press(button(page, "Allow once"), "Shift+Tab");
  await expect(page.getByRole("log")).toContainText("It says ciao.");
  await untilIdle(rig, session);

  await keyboard.press("Control+Shift+G");
  await press(page.getByRole("button", { name: /^Make it Italian/ }));
  await expect(page.locator(".diff-cell[data-change=added]")).toContainText("Ciao");
  await reach(page.locator(".diff-rows"));
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  await expect(page.getByRole("textbox", { name: "Comment", exact: true })).toBeFocused();
  await keyboard.type("Translate this too\n");
  await press(button(page, "Finish review"));
  await press(button(page, "Send review"));
  await expect(page.getByRole("log")).toContainText("Noted.");
  expect((await promptsSent(rig))[1]).toContain("Translate this too");
  await untilIdle(rig, session);

  await press(button(page, "Edit or rewind").first(), "Shift+Tab");
  await expect(page.getByRole("dialog")).toContainText("Ciao");
  await press(button(page, "Rewind"));
  await expect(messageBox(page)).toHaveValue("Make it Italian");
  await expect(messageBox(page)).toBeFocused();
  expect(await readme()).toBe(before);
});

test("keys answer a card that shows, and a key that is held answers only one", async ({ page, rig }) => {
  const { keyboard } = page;
  const card = page.getByRole("region", { name: "Pi wants to run a command" });
  await rig.script([runs("git branch one"), runs("git branch two"), say("Finished.")]);
  await openApp(page, rig);
  await send(page, "Make two branches");
  await expect(button(page, "Allow once")).toHaveAttribute("title", "Alt+Shift+Y");
  await keyboard.down("Alt");
  await keyboard.down("Shift");
  await keyboard.down("Y");
  await expect(card).toContainText("git branch two");
  await keyboard.down("Y");
  for (const key of ["Y", "Shift", "Alt"]) await keyboard.up(key);
  await openSettings(page, "Secrets");
  await keyboard.press("Alt+Shift+Y");
  await keyboard.press("Escape");
  await keyboard.press("Alt+Shift+N");
  await expect(page.getByRole("log")).toContainText("Finished.");
  expect(await readdir(join(rig.project, ".git/refs/heads"))).toEqual(["main", "one"]);
});

/** Holds a part of the app back until the returned function is called. */
async function delay(page: Page, chunk: string) {
  let arrive = () => {};
  const arrived = new Promise<void>((resolve) => {
    arrive = resolve;
  });
  await page.route(`**/${chunk}-*.js`, (route) => arrived.then(() => route.continue()));
  return arrive;
}

for (const [keys, chunk, role] of [
  ["Control+F", "FindBar", "textbox"],
  ["Control+Shift+F", "Explorer", "combobox"],
  ["Control+K", "overlays", "combobox"],
] as const) {
  test(`what is typed after ${keys} waits for a view that is slow to load`, async ({ page, rig }) => {
    const arrive = await delay(page, chunk);
    await openApp(page, rig, await writeSession(rig, "Count the sheep"));
    await expect(page.getByRole("log")).toContainText("Done.");
    await messageBox(page).fill("A draft");
    await page.keyboard.press(keys);
    await page.keyboard.type("zebrr");
    await page.keyboard.press("Backspace");
    await page.keyboard.type("a\n");
    arrive();
    await expect(page.getByRole(role).and(page.locator("input:focus"))).toHaveValue("zebra");
    await expect(page.locator("#message")).toHaveValue("A draft");
  });
}

test("a terminal, the files and the commit box get the keys that follow their action", async ({ page, rig }) => {
  const { keyboard } = page;
  const arrive = await delay(page, "TerminalView");
  await openApp(page, rig);
  await expect(messageBox(page)).toBeFocused();
  await keyboard.press("Alt+`");
  await keyboard.type("echo Typed early! > note.txx");
  await keyboard.press("Backspace");
  await keyboard.type("t\n");
  arrive();
  await expect.poll(() => readFile(join(rig.project, "note.txt"), "utf8").catch(() => "")).toBe("Typed early!\n");

  await keyboard.press("Control+K");
  await keyboard.type("stage and commit\nAdd a note");
  await expect(page.getByLabel("Commit message")).toHaveValue("Add a note");

  await keyboard.press("Control+Shift+E");
  await expect(page.getByRole("treeitem").first()).toBeFocused();
  expect(await rig.requests()).toEqual([]);
});

test("no way out of a section of the settings drops its edits unasked", async ({ page, rig }) => {
  await openApp(page, rig);
  const sections = page.getByRole("navigation", { name: "Sections" });
  const question = page.getByRole("dialog", { name: /^Discard/ });
  await openSettings(page, "Secrets");
  await page.getByLabel("Value").fill("hunter2");
  for (const leave of [
    () => sections.getByRole("button", { name: "Providers" }).click(),
    () => page.keyboard.press("Control+K"),
    async () => {
      await page.keyboard.press("Control+K");
      await expect(question).toBeVisible();
      await page.keyboard.press("Alt+I");
    },
    () => page.keyboard.press("Escape"),
  ]) {
    await leave();
    await question.getByRole("button", { name: "Cancel" }).click();
    await expect(page.getByLabel("Value")).toHaveValue("hunter2");
  }
  await sections.getByRole("button", { name: "Providers" }).click();
  await question.getByRole("button", { name: /^Discard/ }).click();

  await button(page, "Custom provider").click();
  await page.getByLabel("Name", { exact: true }).fill("Mine");
  await button(page, "Back").click();
  await question.getByRole("button", { name: /^Discard/ }).click();
  await expect(button(page, "Custom provider")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("the focus stays with a file at the split, and Esc leaves the explorer without stopping the run", async ({
  page,
  rig,
}) => {
  await rig.script([paused]);
  const session = await openApp(page, rig);
  await send(page, "Go");
  await expect(page.getByText("Working.")).toBeVisible();
  await page.keyboard.press("Control+Shift+E");
  await expect(page.getByRole("treeitem").first()).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(messageBox(page)).toBeFocused();

  const editor = page.locator(".cm-content");
  async function goToFile() {
    await page.keyboard.press("Control+P");
    await page.keyboard.type("greet.js");
    await expect(page.getByRole("option").first()).toContainText("greet.js");
    await page.keyboard.press("Enter");
    await expect(editor).toBeFocused();
  }
  await goToFile();
  await page.keyboard.press("Alt+\\");
  await expect(messageBox(page)).toBeVisible();
  await expect(editor).toBeFocused();
  await messageBox(page).click();
  await goToFile();
  expect((await rig.api("session.read", { session })).state).toBe("running");
});

test("the palette knows everyday words, and tabs are closed and reopened", async ({ page, rig }) => {
  await rig.write("project/second.txt", "");
  let held: (() => void)[] | undefined;
  let filesCame = false;
  await page.routeWebSocket(/api\/ws/, (socket) => {
    const hub = socket.connectToServer();
    socket.onMessage((frame) => {
      if (held && String(frame).includes("session.list")) held.push(() => hub.send(frame));
      else hub.send(frame);
    });
    hub.onMessage((frame) => {
      socket.send(frame);
      if (held && String(frame).includes("second.txt")) filesCame = true;
    });
  });
  await openApp(page, rig, await writeSession(rig, "First"));
  await page.goto(`${rig.url}/s/${await writeSession(rig, "Second")}`);
  const tabs = page.getByRole("navigation", { name: "Tabs" }).getByRole("link");
  await expect(tabs).toHaveText(["First", "Second"]);
  await page.keyboard.press("Control+K");
  for (const [word, title] of [
    ["undo", "Edit or rewind"],
    ["diff", "Show changes"],
    ["api key", "Set up a provider"],
    ["help", "Command palette"],
    ["git", "Show changes"],
    ["shell", "New terminal"],
    ["history", "Go to a session"],
    ["keyboard", "Command palette"],
    ["pair", "Manage devices"],
    ["phone", "Manage devices"],
    ["cron", "Show or add schedules"],
    ["greet.js", "greet.js"],
    ["close other", "Close other tabs"],
  ] as const) {
    await page.getByRole("combobox").fill(word);
    await expect(page.getByRole("option").first()).toContainText(title);
  }
  await page.keyboard.press("Enter");
  await expect(tabs).toHaveText(["Second"]);

  await page.keyboard.press("Alt+Shift+W");
  await expect(tabs).toHaveText(["Second", "First"]);
  await expect(page.getByRole("log")).toContainText("First");
  await tabs.first().click({ button: "right" });
  await page.getByRole("menuitem", { name: "Close other tabs" }).click();
  await expect(tabs).toHaveText(["Second"]);
  await expect(page.getByRole("log")).toContainText("Second");

  await page.keyboard.press("Control+K");
  held = [];
  await page.getByRole("combobox").fill("second");
  // Late sessions would push a file from under the highlight.
  await expect.poll(() => filesCame).toBe(true);
  await expect(page.getByRole("option", { name: "second.txt" })).toBeHidden();
  for (const release of held) release();
  held = undefined;
  await expect(page.getByRole("option")).toHaveText([/^Second/, "second.txt"]);
  await page.keyboard.press("Control+A");
  await page.keyboard.type("greet.js\n");
  await expect(page.getByRole("region", { name: "src/greet.js" })).toBeVisible();
});
