import { once } from "node:events";
import { appendFile, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import {
  button,
  expect,
  openApp,
  paused,
  promptsSent,
  say,
  send,
  sessionFile,
  sessionOf,
  test,
  writeSession,
} from "./rig";

test("a blank turn is recovered under a chip, and a held run goes on with another model", async ({ page, rig }) => {
  // Three waits in a row last long enough for polling to see one.
  await rig.script([{ steps: [] }, { steps: [] }, { steps: [] }, { status: 400 }, say("Better now.")]);
  await openApp(page, rig);
  await send(page, "Go");
  await expect(page.getByRole("log").getByRole("status")).toContainText(/Recovering, attempt \d of 3/);
  await button(page, "Retry with another model").click();
  await page.getByRole("combobox").fill("other/small");
  await page.getByRole("option").click();
  await expect(page.getByText("Better now.")).toBeVisible();
  expect((await rig.requests()).map(({ model }) => model)).toEqual(["basic", "basic", "basic", "basic", "small"]);
});

test("a failed request says so once it has been tried again", async ({ page, rig }) => {
  await rig.script([{ steps: [{ text: "Half" }, "cut"] }, say("Whole."), { status: 400 }, say("Next.")]);
  await openApp(page, rig);
  await send(page, "Go");
  await expect(page.getByText("Whole.")).toBeVisible();
  await send(page, "Fail");
  await button(page, "Skip").click();
  await send(page, "Go on");
  await expect(page.getByText("Next.")).toBeVisible();
  await expect(page.getByText(/^The request failed/)).toHaveText([
    "The request failed, and the model was asked again",
    "The request failed",
  ]);
});

test("a refused credential leads to its provider", async ({ page, rig }) => {
  await rig.script([{ status: 401 }]);
  await openApp(page, rig);
  await send(page, "Go");
  await button(page, "Renew the credential").click();
  await expect(page.getByRole("dialog").getByRole("heading", { name: "scripted" })).toBeVisible();
});

test("a damaged session whose folder is gone is read, repaired and goes on elsewhere", async ({ page, rig }) => {
  const cwd = join(rig.home, "gone");
  const session = await writeSession(rig, "Long ago", { cwd });
  const file = sessionFile(rig, session, cwd);
  await appendFile(file, '{"type":"mess\n');
  const before = await readFile(file, "utf8");
  await openApp(page, rig, session);
  await expect(page.getByRole("log")).toContainText("Done.");
  await expect(page.getByText("This session's file is damaged")).toBeVisible();
  await button(page, "Open a repaired copy").click();
  await expect.poll(() => sessionOf(page)).not.toBe(session);
  await expect(page.getByRole("status").filter({ hasText: "folder is gone" })).toContainText(cwd);
  await expect(page.getByText("This session's file is damaged")).toBeHidden();
  expect(await readFile(file, "utf8")).toBe(before);

  await button(page, "Choose another folder").click();
  await page.getByRole("combobox", { name: "Folder to go on in" }).fill(rig.project);
  await button(page, "Open").click();
  await expect(button(page, "Workspace: project")).toBeVisible();
  await expect(page.getByText("folder is gone")).toBeHidden();
  await send(page, "Go on");
  await expect.poll(() => promptsSent(rig)).toEqual(["Long ago", "Go on"]);
});

test("a run of pi in a terminal is followed, and a prompt waits for its end", async ({ page, rig }) => {
  await rig.script([paused, say("Mine.")]);
  const session = await openApp(page, rig, await writeSession(rig, "Shared"));
  const pi = await rig.pi("--session", sessionFile(rig, session), "-p", "From the terminal");
  const ended = once(pi, "exit");
  try {
    await expect(page.getByRole("log")).toContainText("From the terminal");
    await send(page, "From the page");
    await expect(button(page, "Send anyway")).toBeVisible();
    await rig.open("go");
    await expect(page.getByRole("log")).toContainText(/Finished\..*From the page.*Mine\./s);
    expect(await promptsSent(rig)).toEqual(["Shared", "From the terminal", "From the page"]);
  } finally {
    pi.kill();
    await ended;
  }
});

test("a damaged database is reported once, and the sessions are still there", async ({ page, rig }) => {
  await writeSession(rig, "Kept");
  await rig.start();
  await rig.stop();
  await rig.write("data/private/state.db", "Not a database. ".repeat(1000));
  await rm(join(rig.home, "data/private/state.db-wal"), { force: true });
  await openApp(page, rig);
  const notice = page.getByRole("alert").filter({ hasText: "trouble with its own storage" });
  await notice.getByRole("button", { name: "Dismiss" }).click();
  await page.reload();
  await expect(page.getByRole("link", { name: "Kept" })).toBeVisible();
  await expect(notice).toBeHidden();
});
