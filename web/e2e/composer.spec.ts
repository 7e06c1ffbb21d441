import { expect, messageBox, openApp, paused, promptsSent, say, send, sessionOf, test, untilIdle } from "./rig";

test("the Enter that confirms an input-method candidate does not send", async ({ page, rig }) => {
  await openApp(page, rig);
  const box = messageBox(page);
  const ime = await page.context().newCDPSession(page);
  for (const text of ["に", "にほん"])
    await ime.send("Input.imeSetComposition", { text, selectionStart: 1, selectionEnd: 1 });
  await box.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await ime.send("Input.insertText", { text: "日本" });
  // Safari has ended the composition by the time of its Enter.
  await box.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await box.press("Shift+Enter");
  await box.pressSequentially("go");
  await box.press("Enter");
  await expect.poll(() => promptsSent(rig)).toEqual(["日本\ngo"]);
});

test("what is typed before the hub has answered goes to the new session", async ({ page, rig }) => {
  await rig.start();
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route("**/api/auth.signIn", (route) => held.then(() => route.continue()));
  await page.goto(rig.link);
  await expect(messageBox(page)).toBeFocused();
  await send(page, "Early");
  release();
  await expect.poll(() => promptsSent(rig)).toEqual(["Early"]);
  await expect(messageBox(page)).toHaveValue("");
});

test("each session keeps its draft, and Up brings back earlier prompts", async ({ page, rig }) => {
  const first = await openApp(page, rig);
  const box = messageBox(page);
  for (const text of ["One", "Two"]) {
    await send(page, text);
    await expect.poll(() => promptsSent(rig)).toContain(text);
    await untilIdle(rig, first);
  }
  for (const [key, text] of [
    ["ArrowUp", "Two"],
    ["ArrowUp", "One"],
    ["ArrowDown", "Two"],
    ["ArrowDown", ""],
  ] as const) {
    await box.press(key);
    await expect(box).toHaveValue(text);
  }
  await page.getByRole("log").click();
  await page.keyboard.type("First draft");
  await box.press("ArrowUp");
  await box.press("Control+Shift+O");
  await expect(box).toHaveValue("");
  await box.fill("Second draft");
  expect(await sessionOf(page)).not.toBe(first);
  await page.reload();
  await expect(box).toHaveValue("Second draft");
  await box.press("Alt+[");
  await expect(box).toHaveValue("First draft");
});

test("queued messages can be changed, and Stop hands them back", async ({ page, rig }) => {
  await rig.script([paused]);
  const session = await openApp(page, rig);
  const box = messageBox(page);
  await send(page, "Start");
  await expect(page.getByRole("log")).toContainText("Working.");
  await expect(page.getByText("Enter steers")).toBeVisible();
  await send(page, "Steer this");
  await send(page, "Drop this");
  await page.locator("input[type=file]").setInputFiles(await rig.write("notes.txt", "notes"));
  await box.fill("Afterwards");
  await box.press("Alt+Enter");

  const rows = page.getByRole("list", { name: "Queue" }).getByRole("listitem");
  await expect(rows).toHaveText([/Steer thisSteer/, /Drop thisSteer/, /AfterwardsFollow-up/]);
  await rows.nth(1).getByRole("button", { name: "Remove" }).click();
  await rows.first().getByRole("button", { name: "Steer" }).click();
  await rows.first().getByRole("button", { name: "Edit" }).click();
  await page.getByRole("textbox", { name: "Queued text" }).fill("Edited");
  await page.keyboard.press("Enter");
  await expect(rows).toHaveText([/EditedFollow-up/, /AfterwardsFollow-up/]);

  await box.fill("Half typed");
  await box.press("Escape");
  await expect(box).toHaveValue("Edited\n\nAfterwards\n\nHalf typed");
  await expect(page.getByRole("list", { name: "Attachments" })).toContainText("notes.txt");
  await expect(page.getByRole("button", { name: "Stop", exact: true })).toBeHidden();
  await untilIdle(rig, session);
  expect(await promptsSent(rig)).toEqual(["Start"]);

  await box.press("Enter");
  const sent = page.getByRole("article", { name: "You" }).last();
  await expect(sent.getByRole("listitem")).toHaveText("notes.txt");
  await expect(sent).not.toContainText("Attached file");
});

test("the slash menu lists Pi's commands, and no stray command reaches the model", async ({ page, rig }) => {
  await rig.write(".pi/agent/prompts/review.md", "---\ndescription: Review the code\n---\nPlease review $1\n");
  await rig.write(".pi/agent/skills/deploy/SKILL.md", "---\nname: deploy\ndescription: Ship it\n---\nSteps\n");
  await rig.write(
    ".pi/agent/extensions/hello.ts",
    `export default (pi) => pi.registerCommand("hello", {
      description: "Greets", handler: async (name, ctx) => ctx.ui.notify("Hello " + name, "info") });`,
  );
  const session = await openApp(page, rig);
  const box = messageBox(page);
  await box.fill("/");
  for (const name of [
    "review",
    "skill:deploy",
    "hello",
    "new",
    "compact",
    "model",
    "close",
    "settings",
    "theme",
    "sidebar",
  ]) {
    await expect(page.getByRole("option", { name: `/${name} ` })).toBeVisible();
  }
  await box.fill("/hel");
  await box.press("Tab");
  await box.pressSequentially("you\n");
  await expect(page.getByText("Hello you", { exact: true })).toBeVisible();

  await box.fill("/si");
  await box.press("ArrowDown");
  await box.press("ArrowUp");
  await box.press("Enter");
  await expect(page.getByRole("complementary")).toBeHidden();

  await send(page, "/share");
  await expect(page.getByText("/share is available in pi in a terminal")).toBeVisible();
  await send(page, "/nonesuch now");
  await expect(page.getByText("There is no command /nonesuch")).toBeVisible();
  expect(await rig.requests()).toEqual([]);
  await page.getByRole("button", { name: "Ask the model" }).click();
  await expect.poll(() => promptsSent(rig)).toEqual(["/nonesuch now"]);
  await untilIdle(rig, session);
  await send(page, "/review greet.js");
  await expect.poll(async () => (await promptsSent(rig)).at(-1)).toContain("Please review greet.js");
});

test("Pi's terminal commands reach their counterparts", async ({ page, context, rig }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  // Copy the way that a plain-HTTP origin has to.
  await page.addInitScript(() => Object.defineProperty(window, "isSecureContext", { value: false }));
  await rig.script([say("The **answer**.")]);
  const session = await openApp(page, rig);
  await send(page, "Question");
  await expect(page.getByRole("log")).toContainText("The answer.");
  await untilIdle(rig, session);

  await send(page, "/copy");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe("The **answer**.");
  await send(page, "/name");
  await expect(page.getByRole("textbox", { name: "Session name" })).toBeFocused();
  await page.keyboard.type("Better name\n");
  await expect(page).toHaveTitle("Better name · Piazza");
  await send(page, "/reload");
  await expect(page.getByText("Pi has reloaded")).toBeVisible();
  for (const [command, name] of [
    ["/session", "This session"],
    ["/resume", "Go to a session"],
    ["/hotkeys", "Command palette"],
    ["/help", "Command palette"],
    ["/thinking", "Choose a thinking level"],
  ] as const) {
    await send(page, command);
    await expect(page.getByRole("dialog", { name })).toBeVisible();
    await page.keyboard.press("Escape");
    await expect(messageBox(page)).toBeFocused();
  }
  await send(page, "/model other/small");
  await expect(page.getByRole("button", { name: /^Model: small/i })).toBeVisible();
  await send(page, "/thinking low");
  await expect(page.getByRole("button", { name: "Thinking level: low" })).toBeVisible();
  await send(page, "/export pdf");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("html, markdown, jsonl");
  await page.keyboard.press("Escape");
  await send(page, "/theme blue");
  await expect(page.getByRole("alert")).toContainText("system, light, dark");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "system");
  await send(page, "/theme");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  // A toast leaves a dialog's close button free.
  await page.setViewportSize({ width: 1280, height: 800 });
  await send(page, `/theme ${"blue ".repeat(30)}`);
  await page.keyboard.press("Control+,");
  const close = await page.getByRole("button", { name: "Close", exact: true }).boundingBox();
  const toasts = await page.getByRole("dialog").locator(".toasts").boundingBox();
  expect(toasts && toasts.x + toasts.width).toBeLessThan(close?.x ?? 0);
  await page.keyboard.press("Escape");
  await send(page, "/quit");
  await expect.poll(() => sessionOf(page)).not.toBe(session);
  expect(await rig.requests()).toHaveLength(1);
});

test("/compact has Pi sum up the session, with the given instructions", async ({ page, rig }) => {
  const settings = { defaultProvider: "scripted", defaultModel: "basic", compaction: { keepRecentTokens: 1 } };
  await rig.write(".pi/agent/settings.json", JSON.stringify(settings));
  const session = await openApp(page, rig);
  for (const text of ["One", "Two"]) {
    await send(page, text);
    await expect.poll(() => promptsSent(rig)).toContain(text);
    await untilIdle(rig, session);
  }
  await send(page, "/compact keep the numbers");
  await expect(page.getByRole("log")).toContainText("Context compacted");
  expect(JSON.stringify(await rig.requests())).toContain("keep the numbers");
});

test("! runs unasked and can be stopped, and !! stays out of the context", async ({ page, rig }) => {
  const session = await openApp(page, rig);
  const log = page.getByRole("log");
  const stop = page.getByRole("button", { name: "Stop", exact: true });
  for (const [command, output] of [
    ["!echo shared-$((1+1))", "shared-2"],
    ["!!echo secret-$((1+2))", "secret-3"],
  ] as const) {
    await send(page, command);
    await expect(log).toContainText(output);
    await expect(stop).toBeHidden();
  }
  await send(page, "!sleep 600");
  await stop.click();
  await expect(stop).toBeHidden();
  await untilIdle(rig, session);
  await send(page, "What did I run?");
  await expect.poll(async () => (await promptsSent(rig)).join()).toContain("shared-2");
  expect((await promptsSent(rig)).join()).not.toContain("secret");
});

test("a refused prompt comes back to the box", async ({ page, rig }) => {
  const session = await openApp(page, rig);
  const attachments = [{ id: "gone", name: "gone.txt", image: false, size: 1 }];
  const draft = JSON.stringify({ text: "Keep me", attachments });
  await page.evaluate(([key = "", value = ""]) => localStorage.setItem(key, value), [`piazza/draft/${session}`, draft]);
  await page.reload();
  await page.getByRole("button", { name: "Send", exact: true }).click();
  await expect(page.getByRole("alert")).toContainText(/attach/i);
  await expect(messageBox(page)).toHaveValue("Keep me");
});
