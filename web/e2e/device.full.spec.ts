import type { Locator } from "@playwright/test";
import {
  button,
  expect,
  expectAccessible,
  messageBox,
  openApp,
  openSettings,
  promptsSent,
  test,
  writeChain,
} from "./rig";

const widthOf = async (locator: Locator) => (await locator.boundingBox())?.width ?? 0;

test("size and fonts apply at once, in each tab of this browser and in no other", async ({ page, browser, rig }) => {
  await openApp(page, rig, await writeChain(rig, ["Show", "Some `code`"]));
  const [tab, elsewhere] = [await page.context().newPage(), await browser.newPage()];
  await tab.goto(page.url());
  const parts = [page.locator(".sidebar"), page.locator(".composer"), page.locator(".sidebar .lucide").first()];
  const before = await Promise.all(parts.map(widthOf));
  await openSettings(page, "This device");
  await page.getByLabel("Interface size").selectOption("125%");
  expect(await Promise.all(parts.map(widthOf))).toEqual(before.map((width) => width * 1.25));

  await page.getByLabel("Interface font").pressSequentially('No such "font');
  await expect(page.getByText("finds no such font")).toBeVisible();
  await expect(page.locator("body")).toHaveCSS("font-family", /^"No such \\"font", Inter/);
  await page.getByLabel("Interface font").fill("serif");
  await page.getByLabel("Code font").fill("monospace");
  await expect(page.getByText("finds no such font")).toBeHidden();
  await expectAccessible(page);
  await page.reload();
  for (const one of [page, tab]) {
    await expect(one.locator("html")).toHaveCSS("font-size", "20px");
    await expect(one.locator("body")).toHaveCSS("font-family", /^serif, Inter/);
    await expect(one.getByRole("log").locator("code")).toHaveCSS("font-family", /^monospace, "JetBrains Mono"/);
  }
  await elsewhere.goto(rig.url);
  await expect(elsewhere.getByText("Sign in to Piazza")).toHaveCSS("font-family", /^Inter/);
  await elsewhere.close();

  await tab.keyboard.press("Alt+`");
  await expect(tab.locator(".xterm-rows")).toHaveCSS("font-family", /^monospace/);
  await openSettings(page, "This device");
  await page.getByLabel("Code font").fill("");
  await expect(tab.locator(".xterm-rows")).toHaveCSS("font-family", /^"JetBrains Mono"/);
});

test("Enter can start a line, and then Ctrl+Enter sends", async ({ page, rig }) => {
  await openApp(page, rig);
  await openSettings(page, "This device");
  await page.getByRole("radio", { name: "New line" }).check();
  await button(page, "Close").click();
  await messageBox(page).pressSequentially("One\nTwo");
  await messageBox(page).press("Control+Enter");
  await expect.poll(() => promptsSent(rig)).toEqual(["One\nTwo"]);
});

test("the theme follows the system until one is chosen", async ({ page, rig }) => {
  const ground = () => page.locator("body").evaluate((body) => getComputedStyle(body).backgroundColor);
  await openApp(page, rig);
  const light = await ground();
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(ground).not.toBe(light);
  await openSettings(page, "This device");
  await page.getByRole("radio", { name: "Light" }).check();
  await expect.poll(ground).toBe(light);
  // Without the app, only the script that runs before the first paint can have set it.
  await page.route("**/assets/*.js", (route) => route.abort());
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "light");
});

test.describe("in a Chinese browser", () => {
  test.use({ locale: "zh-CN", timezoneId: "Asia/Shanghai" });

  test("words and dates are Chinese, and another language applies at once", async ({ page, rig }) => {
    const session = await writeChain(rig, ["One", "Done"], { time: new Date("2020-03-01T04:00Z") });
    await rig.start();
    await page.goto(`${rig.url}/s/${session}${new URL(rig.link).hash}`);
    await page.getByRole("textbox", { name: "消息", exact: true }).fill("草稿");
    await expect(page.locator("html")).toHaveAttribute("lang", "zh-Hans");
    await expect(page.getByRole("log")).toContainText("2020年3月1日");
    await rig.api("session.setModel", { session, model: { provider: "scripted", id: "thinker" }, thinking: "high" });
    await expect(button(page, "思考级别：高")).toHaveText("高");
    await button(page, "设置").click();
    await button(page, "本设备").click();
    await expectAccessible(page);
    await page.getByLabel("语言").selectOption("English");
    await button(page, "Close").click();
    await expect(page.getByRole("log")).toContainText("Mar 1, 2020");
    await expect(messageBox(page)).toHaveValue("草稿");
    await expect(page.locator(".sidebar")).not.toContainText(/\p{sc=Han}/u);
    await page.reload();
    await expect(button(page, "Settings")).toBeVisible();
    await expect(page.locator("html")).toHaveAttribute("lang", "en");
  });
});
