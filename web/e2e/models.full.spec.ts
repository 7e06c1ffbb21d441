import { readFile, rename } from "node:fs/promises";
import { join } from "node:path";
import { expect, messageBox, openApp, send, test, writeSession } from "./rig";

test("a model that has been seen has its name and its context size before Pi wakes", async ({ page, rig }) => {
  await openApp(page, rig);
  await messageBox(page).fill("Hello");
  const model = page.getByRole("button", { name: /^Model: / });
  await expect(model).toHaveText("Basic");
  await page.routeWebSocket(/api\/ws/, (socket) => {
    const hub = socket.connectToServer();
    socket.onMessage((frame) => String(frame).includes("session.options") || hub.send(frame));
  });
  await page.goto(`${rig.url}/s/${await writeSession(rig, "Long ago")}`);
  await expect(model).toHaveText("Basic");
  await expect(page.locator(".usage-context")).toHaveAttribute("title", /of 100k/);
});

test("models and levels are chosen for the session alone", async ({ page, rig }) => {
  const settings = () => readFile(join(rig.agent, "settings.json"), "utf8");
  const before = await settings();
  await openApp(page, rig);
  const model = page.getByRole("button", { name: /^Model: / });
  const level = page.getByRole("button", { name: /^Thinking level: / });
  const options = page.getByRole("option");

  await model.click();
  await expect(options).toHaveCount(2);
  await options.filter({ hasText: "scripted" }).click();
  await options.filter({ hasText: /thinker/i }).click();
  await expect(model).toHaveText("Thinker");
  await level.click();
  await expect(options).toHaveText(["off", "minimal", "low", "medium", "high", "xhigh", "max"]);
  await options.filter({ hasText: "xhigh" }).click();
  await expect(level).toHaveText("xhigh");
  await page.keyboard.press("Alt+T");
  await expect(level).toHaveText("max");

  // The other model stops at high, and that is what Pi then runs.
  await page.keyboard.press("Alt+M");
  await page.getByRole("combobox").fill("small");
  await page.keyboard.press("Enter");
  await expect(model).toHaveText(/small/i);
  await expect(level).toHaveText("high");

  await page.keyboard.press("Alt+P");
  await expect(model).not.toHaveText(/small/i);
  await page.keyboard.press("Alt+Shift+P");
  await expect(model).toHaveText(/small/i);
  await send(page, "Who are you?");
  await expect.poll(async () => (await rig.requests()).map(({ model }) => model)).toEqual(["small"]);
  expect(await settings()).toBe(before);
});

test("with no provider the page says what to do, and finds one that is added", async ({ page, rig }) => {
  const models = join(rig.agent, "models.json");
  await rename(models, `${models}.away`);
  await openApp(page, rig);
  await page.getByRole("region", { name: "Welcome to Piazza" }).getByRole("button", { name: "Dismiss" }).click();
  await expect.poll(async () => (await rig.api("settings.read", {})).firstRun).toBe("dismissed");
  await page.reload();
  const notice = page.getByRole("status").filter({ hasText: "No provider is set up" });
  await expect(notice).toContainText("Set up a provider");
  await rename(`${models}.away`, models);
  await page.getByRole("button", { name: "Check again" }).click();
  await expect(notice).toBeHidden();
  await send(page, "Hello");
  await expect.poll(() => rig.requests()).toHaveLength(1);
});

test("an old session shows its cost and context, and Pi starts only with the first key", async ({ page, rig }) => {
  const calls: string[] = [];
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => calls.push(JSON.parse(`${payload}`).method)),
  );
  await openApp(page, rig, await writeSession(rig, "Long ago"));
  const usage = page.getByTitle("Show tokens and cost");
  await expect(usage).toContainText("$30.33");
  await expect(usage.getByRole("img")).toHaveAccessibleName("Context: 12k tokens");
  await expect.poll(() => calls).toContain("hub.ping");
  expect(calls).not.toContain("session.options");
  await messageBox(page).press("a");
  await expect(usage.getByRole("img")).toHaveAccessibleName(/Context: 12k of \d+k tokens/);
});
