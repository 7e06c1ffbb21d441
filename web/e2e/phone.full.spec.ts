import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { drag, phone, touch, untilKept } from "./phone";
import {
  button,
  expect,
  messageBox,
  openApp,
  promptsSent,
  runs,
  say,
  sessionOf,
  test,
  untilIdle,
  writeSession,
  writes,
} from "./rig";

test.use(phone);

const tabs = (page: Page) => page.getByRole("navigation", { name: "Tabs" }).getByRole("link");

async function tapOut(page: Page, text: string) {
  await messageBox(page).tap();
  await page.keyboard.type(text);
  await button(page, "Send").tap();
}

test.describe("on a slow connection", () => {
  test.use({ offlineWorker: true });

  test("pair by link, prompt, go offline, come back, approve, review the diff and rewind", async ({
    page,
    context,
    rig,
  }) => {
    const readme = () => readFile(join(rig.project, "README.md"), "utf8");
    const before = await readme();
    await rig.permit({ shell: "ask" });
    await rig.script([
      {
        steps: [
          { text: "Working. " },
          { wait: "go" },
          { tool: { name: "bash", arguments: { command: "echo Ciao >> README.md" } } },
        ],
      },
      writes("NOTES.md", "In Italian\n"),
      say("It says ciao."),
    ]);
    const { url } = await rig.api("auth.link", {});
    const browser = await context.newCDPSession(page);
    async function connection(offline: boolean) {
      await context.setOffline(offline);
      const slow = { latency: 300, downloadThroughput: 1_600_000 / 8, uploadThroughput: 750_000 / 8 };
      await browser.send("Network.emulateNetworkConditions", { offline, ...slow });
    }
    await browser.send("Network.enable");
    await connection(false);
    await page.goto(url);
    const session = await sessionOf(page);
    await tapOut(page, "Make it Italian");
    await expect(page.getByRole("log")).toContainText("Working.");
    await untilKept(page);

    await connection(true);
    await expect(page.getByText("You are offline.")).toBeVisible();
    await rig.open("go");
    await tapOut(page, "And add notes");
    // As when the app is started anew from its icon.
    await page.goto(rig.url);
    await expect(page.getByText("The conversation shows as soon as")).toBeVisible();
    await expect(page.getByRole("list", { name: "Queue" })).toContainText("And add notesWaiting for a connection");

    await connection(false);
    await expect(page.getByText("Waiting for a connection")).toBeHidden();
    await button(page, "Allow once").tap();
    await expect(page.getByRole("log")).toContainText("It says ciao.");
    await untilIdle(rig, session);
    expect(await promptsSent(rig)).toEqual(["Make it Italian", "And add notes"]);
    expect(await readme()).toBe(`${before}Ciao\n`);

    await button(page, "Show changes").tap();
    await button(page, "This session").tap();
    await expect(page.locator(".diff-cell[data-change=added] code")).toHaveText(["In Italian", "Ciao"]);
    await tabs(page).tap();
    await button(page, "Edit or rewind").first().tap();
    await button(page, "Rewind").tap();
    await expect(messageBox(page)).toHaveValue("Make it Italian");
    expect(await readme()).toBe(before);
  });
});

test("a sheet and the drawer are dragged away, and a list in a sheet still scrolls", async ({ page, rig }) => {
  const dialog = page.getByRole("dialog");
  await openApp(page, rig);
  await button(page, "Toggle sidebar").tap();
  await drag(button(page, "Search"), -140, 0);
  await expect(dialog).toBeHidden();

  await button(page, "Toggle sidebar").tap();
  await button(page, "Search").tap();
  const sheet = page.getByRole("dialog", { name: "Command palette" });
  const list = sheet.getByRole("listbox");
  await drag(list, 0, -150);
  await expect.poll(() => list.evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThan(100);
  const finger = await touch(sheet.locator(".dialog-grip"));
  await finger.move(0, 150);
  await expect(sheet).toHaveCSS("translate", "0px 150px");
  await finger.move(0, -140);
  await finger.lift();
  await expect(sheet).toHaveCSS("translate", "none");
  await drag(sheet.locator(".dialog-grip"), 0, 150);
  await expect(sheet).toBeHidden();
});

test("a long press carries a tab past those that are out of sight", async ({ page, rig }) => {
  const ids = [await writeSession(rig, "One"), await writeSession(rig, "Two"), await writeSession(rig, "Three")];
  for (const [index, id] of ids.entries()) {
    await openApp(page, rig, id);
    await expect(tabs(page)).toHaveCount(index + 1);
  }
  const finger = await touch(tabs(page).last());
  await expect(page.locator("[data-lifted]")).toHaveText("Three");
  await finger.move(-100, 0);
  await expect(tabs(page)).toHaveText(["Three", "One", "Two"]);
  await finger.lift();
  await expect(page.locator("[data-lifted]")).toBeHidden();
  await page.reload();
  await expect(tabs(page)).toHaveText(["Three", "One", "Two"]);
});

test("the terminal has Esc, Tab, Ctrl and arrows, and scrolls under a finger", async ({ page, rig }) => {
  rig.env.SHELL = "/bin/sh";
  await openApp(page, rig);
  await button(page, "Toggle sidebar").tap();
  await page.getByRole("radio", { name: "Files" }).tap();
  await button(page, "New terminal").tap();
  const screen = page.locator(".xterm-rows");
  await expect(page.locator(".xterm textarea")).toBeFocused();
  await page.keyboard.type("seq 1001 1200; stty -echo; echo ready$((1+1)); cat -vT; echo end$((1+1))\n");
  await expect(screen).toContainText("ready2");
  for (const key of ["Esc", "Tab", "Arrow left", "Arrow up", "Arrow down", "Arrow right", "Ctrl"]) {
    await button(page, key).tap();
  }
  await page.keyboard.type("aa\n");
  await expect(screen).toContainText("^[^I^[[D^[[A^[[B^[[C^Aa");
  await button(page, "Ctrl").tap();
  await page.keyboard.type("d");
  await expect(screen).toContainText("end2");
  await drag(page.locator(".shell-screen"), 0, 300);
  await expect(screen).toContainText("1165");
  await expect(screen).not.toContainText("end2");
});

test("a list raises the keyboard only to search, and settings and comments work by touch", async ({ page, rig }) => {
  await openApp(page, rig);
  await page.locator("#model-button").tap();
  const field = page.getByRole("dialog").getByRole("combobox");
  await expect(field).toHaveAttribute("inputmode", "none");
  await field.tap();
  await expect(field).toHaveAttribute("inputmode", "text");
  await page.keyboard.type("small");
  await page.getByRole("option", { name: /small/i }).tap();
  await expect(page.locator("#model-button")).toContainText(/small/i);

  await button(page, "Toggle sidebar").tap();
  await button(page, "Settings").tap();
  await button(page, "Notifications").tap();
  await page.getByText("Play a sound").tap();
  await expect(page.getByLabel("Play a sound")).toBeChecked();
  await button(page, "Close").tap();

  await page.getByRole("radio", { name: "Files" }).tap();
  await page.getByRole("treeitem", { name: /README/ }).tap();
  // The handles that select text are the system's, which Chromium does not emulate.
  await page.locator(".rendered").getByText("Says hello.").selectText();
  await button(page, "Comment").tap();
  await page.keyboard.type("In Italian, please");
  await button(page, "Send now").tap();
  await expect.poll(async () => (await promptsSent(rig))[0]).toMatch(/Says hello\..*In Italian, please/s);
});

test("a photo from the camera reaches the model", async ({ page, rig }) => {
  await openApp(page, rig);
  async function choose(entry: string) {
    await button(page, "Attach files").tap();
    const chooser = page.waitForEvent("filechooser");
    await page.getByRole("menuitem", { name: entry }).tap();
    return chooser;
  }
  const camera = await choose("Take a photo");
  expect(await camera.element().getAttribute("capture")).toBe("environment");
  await camera.setFiles({ name: "photo.jpg", mimeType: "image/jpeg", buffer: await page.screenshot({ type: "jpeg" }) });
  await expect(page.getByRole("img", { name: "photo.jpg" })).toBeVisible();
  expect(await (await choose("Choose photos or files")).element().getAttribute("capture")).toBeNull();
  await tapOut(page, "What is this?");
  await expect.poll(async () => JSON.stringify(await rig.requests())).toContain("data:image/jpeg");
});

test("the composer and sheets keep clear of the notch, and of a keyboard that covers the page", async ({
  page,
  context,
  rig,
}) => {
  await openApp(page, rig);
  const edges = (selector: string) => page.locator(selector).evaluate((one) => one.getBoundingClientRect().toJSON());
  const browser = await context.newCDPSession(page);
  await browser.send("Emulation.setSafeAreaInsetsOverride", { insets: { top: 47, bottom: 34 } });
  await expect.poll(async () => (await edges(".tabs")).top).toBe(47);
  expect((await edges(".model-bar")).bottom).toBe(740 - 34);

  // What Safari does: the page keeps its height, and only the visual viewport shrinks.
  await page.evaluate(() => {
    Object.defineProperty(visualViewport, "height", { value: 400 });
    visualViewport?.dispatchEvent(new Event("resize"));
  });
  expect((await edges(".chat-dock")).bottom).toBe(400);
  await page.locator("#model-button").tap();
  await expect.poll(async () => (await edges("dialog")).bottom).toBe(400);
  expect((await edges("dialog")).top).toBeGreaterThan(47);
});

test("a compound command is in sight with its answers, and its rules unfold", async ({ page, rig }) => {
  await rig.permit({ shell: "ask" });
  await rig.script([runs(`${[..."abcdefg"].map((name) => `mkdir ${name}`).join(" && ")} > made`), say("Made.")]);
  await openApp(page, rig);
  await tapOut(page, "Make folders");
  const card = page.getByRole("region", { name: "Pi wants to run a command" });
  for (const part of [card.locator(".command"), button(page, "Allow once"), button(page, "Deny")]) {
    await expect(part).toBeInViewport({ ratio: 1 });
  }
  await expect(button(page, "Always allow")).toBeHidden();
  await card.getByText("Always allow, with 8 rules").tap();
  await expect(card.getByRole("listitem")).toHaveCount(8);
  await expect(card.getByRole("listitem").filter({ hasText: "> made" })).toHaveText("Use the redirect > made");
  await button(page, "Always allow").tap();
  await expect(page.getByRole("log")).toContainText("Made.");
});

test("a toast leaves a pane's buttons free", async ({ page, rig }) => {
  await rig.script([writes("NOTES.md", "Notes\n"), say("Written.")]);
  await openApp(page, rig);
  await tapOut(page, "Take notes");
  await button(page, /^NOTES.md/).tap();
  await button(page, "Undo round").tap();
  const toast = page.getByText("The changes were taken back.");
  await expect(toast).toBeVisible();
  // A covered button would be tapped only once the toast has gone.
  await button(page, "Redo round").tap({ trial: true });
  await expect(toast).toBeVisible();
  await button(page, "To the chat").tap();
  await expect(messageBox(page)).toBeVisible();
  expect(await page.evaluate(() => history.state)).toBeNull();

  await button(page, "Changes").tap();
  await expect(messageBox(page)).toBeHidden();
  await page.goBack();
  await expect(messageBox(page)).toBeVisible();
});

test("a table that is too wide keeps its sentences readable", async ({ page, rig }) => {
  const sentence = "Adds up the basket and shows the total";
  await rig.script([say(`| File | Purpose |\n|---|---|\n| \`src/components/checkout/Basket.tsx\` | ${sentence} |`)]);
  await openApp(page, rig);
  await tapOut(page, "List the files");
  expect((await page.getByRole("cell", { name: sentence }).boundingBox())?.width).toBeGreaterThan(150);
});
