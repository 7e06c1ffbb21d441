import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { button, expect, openApp, paused, rowsOf, runs, say, send, sessionOf, test, untilIdle } from "./rig";

const ASKS = `export default (pi) => pi.registerCommand("ask", { handler: async (_, { ui }) =>
  ui.notify("Chose " + (await ui.select("Which branch?", ["main", "next"]))) });`;

test("the Inbox gathers all workspaces, and answers in place", async ({ page, rig }) => {
  const path = await rig.write(
    "shop/shop.workspace.json",
    JSON.stringify({ version: 1, permissions: { shell: "ask" } }),
  );
  await rig.write(`${rig.agent}/extensions/ask.ts`, ASKS);
  const { id: workspace } = await rig.api("workspace.open", { path });
  async function start(text: string, state: string, where = workspace) {
    const { id: session } = await rig.api("session.create", { workspace: where });
    await rig.api("session.prompt", { session, text });
    await expect.poll(async () => (await rig.api("session.read", { session })).state).toBe(state);
    return session;
  }
  await rig.script([say("Done."), { status: 400 }, runs("touch made"), paused]);
  const finished = await start("Finishes", "idle", rig.workspace);
  // What has finished is known from the disk too.
  await rig.restart();
  const failed = await start("Fails", "held");
  const asking = await start("Asks", "waiting");
  await start("/ask", "waiting");
  await openApp(page, rig);
  await expect(page).toHaveTitle(/^\(4\)/);
  await button(page, /^Inbox/).click();

  await expect(rowsOf(page, "Finished, unread")).toHaveText([/Finishes.*project/]);
  await button(page, "next").click();
  await expect(page.getByText("Chose next")).toBeVisible();
  await expect(page.getByRole("list", { name: "Waiting for you" })).toContainText(/Asks.*shop.*touch made/s);
  await button(page, "Allow once").click();
  await expect(rowsOf(page, "Running")).toHaveText([/Asks/]);
  await expect.poll(async () => (await rig.requests()).length).toBe(4);
  expect(existsSync(join(dirname(path), "made"))).toBe(true);
  await button(page, "Retry").click();
  await untilIdle(rig, failed);
  await expect(rowsOf(page, "Finished, unread").filter({ hasText: /Fails|Finishes/ })).toHaveCount(2);
  await button(page, "Mark all as read").click();
  await expect(rowsOf(page, "Finished, unread")).toHaveCount(0);
  expect((await rig.api("session.read", { session: finished })).marks.unread).toBe(false);

  // The Inbox and the tab share one subscription, which must outlast the Inbox.
  await rowsOf(page, "Running").getByRole("link").click();
  expect(await sessionOf(page)).toBe(asking);
  await rig.open("go");
  await expect(page.getByRole("log")).toContainText("Working. Finished.");
  await rig.script([runs("touch again"), say("Made again.")]);
  await send(page, "Again");
  await page.keyboard.press("Alt+I");
  await page.getByRole("dialog").getByRole("button", { name: "Allow once" }).click();
  await expect(page.getByText("Nothing needs you")).toBeVisible();
  await page.keyboard.press("Escape");
  await send(page, "Still there?");
  await expect(page.getByRole("log")).toContainText(/Made again.*Still there\?.*ok/s);
});

test("a held run is retried with another model from the Inbox", async ({ page, rig }) => {
  await rig.start();
  await rig.script([{ status: 401 }, say("Second try.")]);
  const { id: session } = await rig.api("session.create", { workspace: rig.workspace });
  await rig.api("session.prompt", { session, text: "Fails" });
  await openApp(page, rig);
  await button(page, /^Inbox/).click();
  await expect(button(page, "Renew the credential")).toBeVisible();
  await button(page, "Retry with another model").click();
  await page.getByRole("combobox").fill("thinker");
  await page.getByRole("option", { name: "Thinker" }).click();
  await expect(page.getByRole("log")).toContainText(/Fails.*Second try/s);
  expect((await rig.requests()).at(-1)?.model).toBe("thinker");
});
