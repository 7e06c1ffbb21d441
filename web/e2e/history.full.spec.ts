import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import {
  button,
  expect,
  expectAccessible,
  messageBox,
  openApp,
  paused,
  rowsOf,
  send,
  sessionFile,
  sessionOf,
  test,
  writeChain,
  writeSession,
} from "./rig";

test.use({ reducedMotion: "reduce" });

const sidebar = (page: Page) => page.getByRole("navigation", { name: "Sessions" });
const link = (page: Page, name: string) => sidebar(page).getByRole("link", { name });
const choose = (page: Page, name: string) => page.getByRole("menu").getByText(name, { exact: true }).click();

async function manage(page: Page, title: string, entry: string) {
  await sidebar(page).getByRole("listitem").filter({ hasText: title }).getByRole("button").click();
  await choose(page, entry);
}

async function filter(page: Page, view: string) {
  await button(page, "Filter sessions").click();
  await choose(page, view);
}

test("sessions are grouped by workspace, and a workspace that is removed leaves them", async ({ page, rig }) => {
  const cwd = join(rig.home, "shop");
  await mkdir(cwd);
  const stray = await writeSession(rig, "From elsewhere", { cwd });
  await openApp(page, rig);
  await expect(sidebar(page)).toContainText("No sessions yet");
  await expect(rowsOf(page, "Ungrouped")).toHaveText([/From elsewhere\s*shop/]);
  await writeSession(rig, "From a terminal");
  await expect(link(page, "From a terminal")).toBeVisible();

  await manage(page, "From elsewhere", "Add shop as a workspace");
  await button(page, "shop").click();
  await link(page, "From elsewhere").click();
  await button(page, "Manage shop").click();
  await choose(page, "Rename");
  await page.getByRole("textbox", { name: "Workspace name" }).fill("Store");
  await page.keyboard.press("Enter");
  await expect(button(page, "Workspace: Store")).toBeVisible();
  await expect(rowsOf(page, "Store")).toHaveCount(1);
  await expect(link(page, "From a terminal")).toBeVisible();
  await expect(button(page, "Ungrouped")).toBeHidden();

  await button(page, "Manage Store").click();
  await choose(page, "Remove");
  await expect(page.getByRole("dialog")).toContainText("Its sessions and files stay");
  await button(page, "Remove").click();
  await expect(rowsOf(page, "Ungrouped")).toHaveText([/From elsewhere/]);
  await expect(button(page, "Workspace: project")).toBeVisible();
  expect(existsSync(sessionFile(rig, stray, cwd))).toBe(true);
});

test("a session is renamed, pinned, archived, deleted and brought back", async ({ page, rig }) => {
  const old = await writeSession(rig, "Old", { time: new Date(Date.now() - 86_400_000) });
  await openApp(page, rig, await writeSession(rig, "Fresh"));
  await manage(page, "Old", "Pin");
  await expect(sidebar(page).getByRole("link")).toHaveText([/^Old/, /^Fresh/]);
  await manage(page, "Old", "Rename");
  await page.getByRole("textbox", { name: "Session name" }).fill("Kept");
  await page.keyboard.press("Enter");
  await expect(rowsOf(page, "Pinned")).toHaveText([/^Kept/]);

  await manage(page, "Fresh", "Delete");
  await expect(link(page, "Fresh")).toBeHidden();
  await expect(page.getByText("What should Pi work on?")).toBeVisible();
  await button(page, "Undo").click();
  await expect(page.getByRole("log")).toContainText("Fresh");

  await manage(page, "Kept", "Archive");
  await expect(link(page, "Kept")).toBeHidden();
  await filter(page, "Archived");
  await manage(page, "Kept", "Delete");
  await filter(page, "Trash");
  await button(page, "Restore Kept").click();
  await expect(sidebar(page)).toContainText("The trash is empty");
  expect(existsSync(sessionFile(rig, old))).toBe(true);

  await rig.api("session.delete", { session: await sessionOf(page) });
  await expect(page.getByText("This session has been deleted")).toBeVisible();
  await button(page, "Empty the trash").click();
  await button(page, "Delete for good").click();
  await expect(sidebar(page)).toContainText("The trash is empty");
  await button(page, "Filter sessions").click();
  await expect(page.getByRole("menuitemradio", { checked: true })).toHaveText("Trash");
  await expectAccessible(page);
});

test("a run that ends out of sight is unread until it is shown", async ({ page, rig }) => {
  await rig.script([paused]);
  const session = await openApp(page, rig);
  const unread = async () => (await rig.api("session.read", { session })).marks.unread;
  await send(page, "Long task");
  await filter(page, "Running");
  await expect(rowsOf(page, "Running")).toHaveText([/Long task/]);
  await button(page, "New session").click();
  await rig.open("go");
  await expect(sidebar(page)).toContainText("Nothing is running");
  await filter(page, "Unread");
  await expect(link(page, "Long task").getByRole("img")).toHaveAccessibleName("Unread");
  await link(page, "Long task").click();
  await expect(sidebar(page)).toContainText("Nothing is unread");

  await button(page, "Session menu").click();
  await choose(page, "Mark as unread");
  await expect(link(page, "Long task")).toBeVisible();
  expect(await unread()).toBe(true);
});

test("a search opens at its message, and find reaches what is not loaded", async ({ page, rig }) => {
  const texts = Array.from({ length: 900 }, (_, index) => `Message ${index}.`);
  texts[21] = `${"Filler.\n\n".repeat(80)}An early **wal**rus.`;
  texts[301] = "The <b>walrus</b> likes 数据库迁移 a lot.";
  texts[880] = "A late Walrus.";
  await writeChain(rig, texts);
  await writeSession(rig, "Nothing of the kind");
  await openApp(page, rig);
  await page.keyboard.press("Control+P");
  await page.getByRole("combobox").fill("数据库");
  await expect(page.getByRole("option")).toHaveText([/^Message 0\..*<b>walrus<\/b> likes/]);
  await expect(page.getByRole("option").locator("mark")).toHaveText("数据库");
  await page.keyboard.press("Enter");
  const log = page.getByRole("log");
  await expect(log.getByText("数据库迁移")).toBeInViewport();

  await page.keyboard.press("Control+F");
  await page.getByRole("textbox", { name: "Find in the transcript" }).fill("rus");
  const marked = () => page.evaluate(() => [...(CSS.highlights.get("current-match") ?? [])].map(String));
  for (const [position, text] of [
    ["3 of 3", "A late Walrus."],
    ["2 of 3", "数据库迁移"],
    ["1 of 3", "An early walrus."],
  ] as const) {
    await expect(page.getByRole("search")).toContainText(position);
    await expect(log.getByText(text)).toBeInViewport();
    await expect.poll(marked).toEqual(["rus"]);
    await page.keyboard.press("Enter");
  }
  await expect(page.getByRole("search")).toContainText("3 of 3");
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(messageBox(page)).toBeFocused();
  expect(await marked()).toEqual([]);

  // Scrolling on from the past meets the live end, with every message once.
  await page.keyboard.press("Control+P");
  await page.getByRole("combobox").fill('"Message 700"');
  await page.keyboard.press("Enter");
  await expect(log.getByText("Message 700.")).toBeInViewport();
  await expect(async () => {
    await page.locator(".conversation").hover();
    await page.mouse.wheel(0, 3000);
    await expect(log.getByText("Message 899.")).toBeInViewport({ timeout: 100 });
  }).toPass({ intervals: [0], timeout: 20_000 });
  await expect(button(page, "Jump to latest")).toBeHidden();
  await rig.api("session.shell", { session: await sessionOf(page), command: "echo live" });
  await expect(log.locator(".terminal")).toBeInViewport();
});

test("switching workspace right after Send: the prompt lands in the session that it was typed for", async ({
  page,
  rig,
}) => {
  await mkdir(join(rig.home, "shop"));
  const shop = await rig.api("workspace.open", { path: join(rig.home, "shop") });
  // A slow network, on which neither workspace has its session yet, and the later one gets it first.
  let held: (() => void)[] | undefined;
  await page.routeWebSocket(/api\/ws/, (socket) => {
    const hub = socket.connectToServer();
    socket.onMessage((frame) => {
      if (held && String(frame).includes("session.create")) held.push(() => hub.send(frame));
      else hub.send(frame);
    });
  });
  await openApp(page, rig, await writeSession(rig, "Earlier"));
  held = [];
  await button(page, "New session").click();
  await send(page, "For the project");
  await button(page, "Start a session in shop").click();
  await expect(messageBox(page)).toHaveValue("");
  await messageBox(page).fill("For the shop");
  await expect.poll(() => held?.length).toBe(2);
  held.pop()?.();
  const shown = await sessionOf(page);
  held.pop()?.();

  await expect(rowsOf(page, "project")).toHaveText([/^For the project/, /^Earlier/]);
  await expect(messageBox(page)).toHaveValue("For the shop");
  expect(await sessionOf(page)).toBe(shown);
  expect(await rig.api("session.read", { session: shown })).toMatchObject({ workspace: shop.id, items: [], queue: [] });
});

test("the view stays at the end when that shrinks and grows within one frame", async ({ page, rig }) => {
  await openApp(page, rig, await writeChain(rig, ["Go", "A line.\n\n".repeat(60)]));
  await expect(page.getByText("A line.").last()).toBeInViewport();
  const distance = await page.locator(".conversation").evaluate(async (scroller) => {
    const tail = scroller.lastElementChild as HTMLElement;
    const resize = (height: number) => {
      tail.style.height = `${height}px`;
      return scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop;
    };
    resize(100);
    // The view has followed, and the event of that scroll is yet to come.
    await new Promise((resolve) => new ResizeObserver(resolve).observe(tail));
    resize(50);
    resize(400);
    for (let count = 0; count < 5; count++) await new Promise(requestAnimationFrame);
    return resize(400);
  });
  expect(distance).toBeLessThan(2);
});
