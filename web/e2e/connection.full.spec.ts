import type { Page } from "@playwright/test";
import { startProxy } from "./proxy";
import {
  expect,
  messageBox,
  openApp,
  password,
  paused,
  promptsSent,
  runs,
  say,
  send,
  sessionOf,
  test,
  untilIdle,
} from "./rig";

const log = (page: Page) => page.getByRole("log");
const words = (from: number, to: number) => Array.from({ length: to - from }, (_, i) => `w${from + i} `).join("");
const wordsShown = async (page: Page) => (await log(page).innerText()).match(/w\d+/g)?.join(" ");

test("a link signs in once, and the device is remembered", async ({ page, browser, rig }) => {
  await openApp(page, rig);
  expect(page.url()).not.toContain("code=");
  await page.goto(rig.link);
  await send(page, "Still signed in");
  await expect(log(page)).toContainText("ok");

  const stranger = await browser.newPage();
  await stranger.goto(rig.link);
  await expect(stranger.getByRole("heading", { name: "Sign in to Piazza" })).toBeVisible();
  await expect(stranger.getByRole("alert")).toHaveText("This sign-in link has been used, or has run out.");
  await stranger.reload();
  await stranger.getByLabel("Password").fill("wrong");
  await stranger.keyboard.press("Enter");
  await expect(stranger.getByRole("alert")).toContainText(/password/i);
  await stranger.getByLabel("Password").fill(password);
  await stranger.keyboard.press("Enter");
  await expect(stranger.getByRole("link", { name: "Still signed in" })).toBeVisible();
  await stranger.close();
});

test("a connection that was made or lost before the app had loaded is used or replaced", async ({ page, rig }) => {
  await openApp(page, rig);
  await send(page, "Hello");
  await expect(log(page)).toContainText("ok");
  let sockets = 0;
  page.on("websocket", () => sockets++);
  const until = (state: string) =>
    expect.poll(() => page.evaluate(`window.earlySocket?.readyState === WebSocket.${state}`)).toBe(true);
  for (const isLost of [false, true]) {
    await page.route(
      /assets\/index-.*\.js/,
      async (route) => {
        await until("OPEN");
        if (isLost) await rig.restart().then(() => until("CLOSED"));
        await route.continue();
      },
      { times: 1 },
    );
    sockets = 0;
    await page.reload();
    await expect(log(page)).toContainText("Hello");
    expect(sockets).toBe(isLost ? 2 : 1);
  }
});

test("a token that the hub does not know leads to the sign-in page, and a new link from there", async ({
  page,
  rig,
}) => {
  await rig.start();
  await page.goto(rig.url);
  await page.evaluate(() => localStorage.setItem("piazza/token", '"stale"'));
  await page.goto(rig.link.split("#")[0] ?? "");
  await expect(page.getByLabel("Password")).toBeVisible();
  await page.goto(rig.link);
  await send(page, "Hello");
  await expect(log(page)).toContainText("ok");
});

test("a reload, a second tab and a silent drop each catch up exactly", async ({ page, context, rig }) => {
  await rig.permit({ shell: "ask" });
  await rig.script([
    {
      chunk: 5,
      paceMs: 5,
      steps: [
        { text: words(0, 20) },
        { wait: "reload" },
        { text: words(20, 60) },
        { wait: "drop" },
        { text: words(60, 100) },
        { tool: { name: "bash", arguments: { command: "touch approved" } } },
      ],
    },
    say("All done."),
  ]);
  await rig.start();
  const proxy = await startProxy(rig.url);
  await page.goto(rig.link.replace(rig.url, proxy.url));
  await send(page, "Count");
  await expect(log(page)).toContainText("w19");
  const session = await sessionOf(page);

  await rig.open("reload");
  await page.reload();
  const second = await context.newPage();
  await second.goto(page.url());
  for (const tab of [page, second]) await expect.poll(() => wordsShown(tab)).toBe(words(0, 60).trim());

  proxy.silence();
  await rig.open("drop");
  await expect.poll(async () => (await rig.api("session.read", { session })).state).toBe("waiting");
  for (const tab of [page, second]) await expect(tab.getByText("Reconnecting")).toBeVisible();
  proxy.mend();
  for (const tab of [page, second]) {
    await expect(tab.getByRole("button", { name: "Allow once" })).toBeVisible();
    await expect.poll(() => wordsShown(tab)).toBe(words(0, 100).trim());
    await expect(tab.getByText("Reconnecting")).toBeHidden();
  }

  await second.goto(page.url());
  await second.getByRole("button", { name: "Allow once" }).click();
  await expect(log(page)).toContainText("All done.");
  await expect(page.getByRole("button", { name: "Allow once" })).toBeHidden();
  proxy.close();
});

test("a prompt whose answer is lost runs once, in the session that it was typed for", async ({ page, rig }) => {
  await rig.start();
  const proxy = await startProxy(rig.url);
  await page.goto(rig.link.replace(rig.url, proxy.url));
  const session = await sessionOf(page);
  proxy.silence();
  await send(page, "Reaches the hub");
  await expect(page.getByText("Reconnecting")).toBeVisible();
  await send(page, "Waits in the browser");
  await expect(page.getByText("Waiting for a connection")).toHaveCount(2);
  await page.getByRole("button", { name: "New session" }).click();
  await messageBox(page).fill("For the next session");
  proxy.mend();

  expect(await sessionOf(page)).not.toBe(session);
  await expect(messageBox(page)).toHaveValue("For the next session");
  await expect.poll(() => promptsSent(rig)).toEqual(["Reaches the hub", "Waits in the browser"]);
  await untilIdle(rig, session);
  const { items } = await rig.api("session.read", { session });
  expect(items.filter(({ kind }) => kind === "user")).toHaveLength(2);
  proxy.close();
});

test("ten tabs all stream", async ({ page, context, rig }) => {
  await rig.script([paused]);
  await openApp(page, rig);
  const tabs = [page];
  while (tabs.length < 10) {
    const tab = await context.newPage();
    await tab.goto(page.url());
    tabs.push(tab);
  }
  await send(page, "Go");
  for (const tab of tabs) await expect(log(tab)).toContainText("Working.");
  await rig.open("go");
  for (const tab of tabs) await expect(log(tab)).toContainText("Working. Finished.");
});

test("two messages queued and the browser closed both run, once, in order", async ({ page, context, rig }) => {
  await rig.script([paused]);
  const session = await openApp(page, rig);
  await send(page, "First");
  await expect(log(page)).toContainText("Working.");
  await page.getByRole("radio", { name: "Follow-up" }).check();
  await send(page, "Second");
  await send(page, "Third");
  await expect(page.getByRole("list", { name: "Queue" }).getByRole("button", { name: "Edit" })).toHaveCount(2);
  await context.close();
  await rig.open("go");
  await untilIdle(rig, session);
  expect(await promptsSent(rig)).toEqual(["First", "Second", "Third"]);
});

test("the page outlasts a restart of the hub, and so does the draft of an empty session", async ({ page, rig }) => {
  await rig.permit({ shell: "ask" });
  await rig.script([say("Before."), say("After."), runs("touch made")]);
  await openApp(page, rig);
  await send(page, "One");
  await expect(log(page)).toContainText("Before.");
  await untilIdle(rig, await sessionOf(page));
  await page.getByRole("button", { name: "New tab" }).click();
  const empty = await sessionOf(page);
  await messageBox(page).fill("Not sent yet");
  await rig.restart();
  await expect(messageBox(page)).toHaveValue("Not sent yet");
  await messageBox(page).press("Enter");
  await expect(log(page)).toContainText("After.");
  expect(await sessionOf(page)).toBe(empty);

  await page.getByRole("navigation", { name: "Tabs" }).getByRole("link", { name: "One", exact: true }).click();
  await send(page, "Two");
  await expect(page.getByRole("button", { name: "Allow once" })).toBeVisible();
  await expect(log(page).getByText("Before.")).toHaveCount(1);
});
