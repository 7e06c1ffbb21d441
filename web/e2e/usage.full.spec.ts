import {
  button,
  expect,
  expectAccessible,
  messageBox,
  openApp,
  rowsOf,
  runs,
  say,
  send,
  test,
  untilIdle,
  writeSession,
} from "./rig";

test.use({ reducedMotion: "reduce", colorScheme: "dark" });

test("a spending limit holds the run, which then shows in the timeline and the charts", async ({ page, rig }) => {
  await writeSession(rig, "Long ago", { time: new Date(Date.now() - 40 * 86_400_000) });
  await rig.permit({ shell: "ask" });
  // $3 a million tokens.
  await rig.script([{ ...runs("touch made"), inputTokens: 50_000 }, say("Made.")]);
  const session = await openApp(page, rig);
  for (const bad of ["lots", "0", "Infinity"]) {
    await send(page, `/limit ${bad}`);
    await expect(page.getByRole("alert")).toContainText("a number of US dollars, $0.01 or more");
    await expect(messageBox(page)).toHaveValue(`/limit ${bad}`);
    await button(page, "Dismiss").click();
  }
  await send(page, "/limit $0.1");
  await expect(page.getByText("The spending limit is $0.10.")).toBeVisible();
  await expect(page.getByRole("dialog")).toBeHidden();
  await send(page, "Make it");
  await button(page, "Allow once").click();
  await button(page, "Raise the limit").click();
  expect(await rig.requests()).toHaveLength(1);
  const limit = page.getByRole("spinbutton", { name: "Limit in US dollars" });
  await expect(limit).toHaveValue("0.31");
  await limit.fill("5");
  await button(page, "Save and go on").click();
  await expect(page.getByRole("log")).toContainText("Made.");
  await expect(page.locator(".usage")).toContainText("$0.15 of $5.00");
  await untilIdle(rig, session);

  await send(page, "/timeline");
  const runsShown = page.getByRole("list", { name: "Runs" });
  for (const figure of [/Make it/, /First token \d/, /Tools \d/, /Waiting for you \d/]) {
    await expect(runsShown).toContainText(figure);
  }
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await button(page, "Usage").click();
  const totals = rowsOf(page, "Totals");
  await expect(totals).toHaveText(["Cost $0.15", "Tokens 50k", "Requests 2", "Cache hits 0%", "Re-billed –"]);
  await page.getByRole("radio", { name: "All time" }).check();
  await expect(totals.first()).toHaveText("Cost $30.48");
  await expect(page.getByRole("rowheader")).toHaveText(["scripted/basic"]);
  await page.getByRole("radio", { name: "By workspace" }).check();
  await expect(page.getByRole("rowheader")).toHaveText(["project"]);
  await page.getByRole("radio", { name: "By day" }).check();
  await expect(page.getByRole("row").last()).toContainText("$30.33");
  await expectAccessible(page);
  await page.getByRole("radio", { name: "This session" }).check();
  await expect(totals.first()).toHaveText("Cost $0.15");
});
