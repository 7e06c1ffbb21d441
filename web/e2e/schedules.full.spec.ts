import { expectLargeTargets, phone } from "./phone";
import { button, expect, expectAccessible, openApp, rowsOf, say, send, sessionOf, test, untilIdle } from "./rig";

test.use({ timezoneId: "Europe/Rome" });

test("a schedule is made, run, paused, changed and removed", async ({ page, rig }) => {
  await openApp(page, rig);
  await send(page, "/schedule Check the build");
  const form = page.getByRole("dialog", { name: "New schedule" });
  await expect(form.getByLabel("Prompt")).toHaveValue("Check the build");
  await form.getByLabel("Repeat").selectOption("By a cron expression");
  await expect(form.getByLabel("Cron expression").last()).toHaveValue("0 9 * * *");
  await form.getByLabel("Cron expression").last().fill("often");
  await expect(form.getByRole("status")).toContainText("is not a cron expression");
  await form.getByLabel("Repeat").selectOption("Every week");
  await form.getByLabel("Day").last().selectOption("Friday");
  await form.locator("[type=time]").fill("");
  await expect(form).toContainText("Fill in when it runs");
  await expect(button(page, "Save")).toBeDisabled();
  await form.locator("[type=time]").fill("17:30");
  await expect(rowsOf(page, "Next times")).toHaveText(Array(3).fill(/^Fri.*5:30\sPM/));
  await form.getByLabel("Model").selectOption("other/small");
  await form.getByLabel("Permissions").selectOption("Read only");
  await form.getByLabel("Run in a new worktree").check();
  await expectAccessible(page);
  await button(page, "Save").click();

  const row = page.locator(".schedule");
  await expect(row).toContainText(/Every Friday at 5:30\sPM \(Europe\/Rome\) · project · Worktree · small · Read only/);
  await rig.script([say("It builds")]);
  await button(page, "Run now").click();
  await expect(page.getByRole("log")).toContainText("It builds");
  await expect(button(page, "Permissions: Read only")).toBeVisible();
  const session = await sessionOf(page);
  expect((await rig.requests())[0]?.model).toBe("small");
  expect((await rig.api("worktree.list", {})).worktrees).toMatchObject([{ session }]);

  await rig.restart();
  await button(page, "Schedules").click();
  await row.getByText("Past runs (1)").click();
  await expect(row.getByRole("link")).toHaveAttribute("href", `/s/${session}`);
  await expectAccessible(page);
  await button(page, "Pause").click();
  await expect(row).toContainText("Paused");
  await button(page, "Resume").click();
  await expect(row).toContainText("Next: Fri");

  await row.getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Repeat").selectOption("Once");
  await page.getByLabel("Date and time").fill("2020-01-01T09:00");
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("has passed");
  await page.getByLabel("Date and time").fill("2099-07-01T09:00");
  await page.getByLabel("Time zone").selectOption("UTC");
  await button(page, "Save").click();
  await expect(row).toContainText(/Once, on Jul 1, 2099, 9:00\sAM \(UTC\).*small.*Next: .*11:00\sAM/);

  await button(page, "Remove").click();
  await page.getByRole("dialog", { name: "Remove the schedule?" }).getByRole("button", { name: "Remove" }).click();
  await expect(page.getByText("No schedules yet")).toBeVisible();
});

test.describe("on a phone", () => {
  test.use(phone);

  test("the agent's proposal asks, with its times in words", async ({ page, rig }) => {
    const proposal = { prompt: "Triage <b>new</b> issues", cron: "0 8 * * 1-5", time_zone: "Asia/Shanghai" };
    await rig.script([{ steps: [{ tool: { name: "propose_schedule", arguments: proposal } }] }, say("It is set")]);
    await rig.start();
    const { id: session } = await rig.api("session.create", { workspace: rig.workspace });
    await rig.api("session.prompt", { session, text: "Every morning" });
    await page.goto(`${rig.url}/s/${session}${new URL(rig.link).hash}`);
    const card = page.getByRole("region", { name: "Pi proposes a schedule" });
    await expect(card).toContainText(/Monday to Friday at 8:00\sAM \(Asia\/Shanghai\)Triage <b>new<\/b> issues/);
    await expect(rowsOf(page, "Next times")).toHaveCount(3);
    await expect(card.getByRole("button")).toHaveText(["Allow once", "Deny"]);
    expect((await rig.api("schedule.list", {})).schedules).toEqual([]);
    await expectAccessible(page);
    await button(page, "Allow once").tap();
    await untilIdle(rig, session);

    await page.getByRole("textbox", { name: "Message" }).fill("/schedule");
    await button(page, "Send").tap();
    await expect(page.locator(".schedule")).toContainText(proposal.prompt);
    await expectLargeTargets(page);
    await button(page, "Edit").tap();
    await expect(page.getByLabel("Time zone")).toHaveValue("Asia/Shanghai");
    await expect(button(page, "Save")).toBeInViewport();
    await expectLargeTargets(page);
    await page.getByLabel("Run in a new worktree").check();
    // Save must not be in sight without the command that it agrees to.
    await expect
      .poll(async () => {
        const [field, save] = [page.getByLabel("Set-up command"), button(page, "Save")];
        const [above, below] = [await field.boundingBox(), await save.boundingBox()];
        return above && below && above.y + above.height < below.y;
      })
      .toBe(true);
  });
});
