import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import {
  button,
  expect,
  expectAccessible,
  messageBox,
  openApp,
  promptsSent,
  say,
  send,
  sessionOf,
  test,
  untilIdle,
  writeChain,
} from "./rig";

test.use({ reducedMotion: "reduce" });

const log = (page: Page) => page.getByRole("log");
const prompts = (page: Page) => log(page).locator(".user-bubble > p");
const message = (page: Page, text: string) => log(page).getByRole("article").filter({ hasText: text });
const node = (page: Page, name: string) => page.getByRole("dialog").getByRole("option", { name });

async function download(page: Page, format: string): Promise<string> {
  const [file] = await Promise.all([
    page.waitForEvent("download", { timeout: 60_000 }),
    send(page, `/export ${format}`),
  ]);
  await expect(page.getByRole("dialog")).toBeHidden();
  return file.path();
}

test("an edited message keeps its image and the draft, and the old branch stays", async ({ page, rig }) => {
  await rig.script([say("A walrus."), say("A `seal`.")]);
  const session = await openApp(page, rig, await writeChain(rig, ["First", "Done."]));
  const buffer = await page.screenshot({ clip: { x: 0, y: 0, width: 40, height: 40 } });
  await page.locator("#attach-files").setInputFiles({ name: "shot.png", mimeType: "image/png", buffer });
  await send(page, "What is this?");
  await expect(log(page)).toContainText("A walrus.");
  await untilIdle(rig, session);

  await messageBox(page).fill("A draft");
  await message(page, "What is this?").getByRole("button", { name: "Edit or rewind", exact: true }).click();
  await expect(messageBox(page)).toHaveValue("What is this?\n\nA draft");
  await expect(page.getByRole("list", { name: "Attachments" }).getByRole("img")).toBeVisible();
  await expect(prompts(page)).toHaveText(["First"]);
  await send(page, "Look again");
  await expect(log(page)).toContainText("A seal.");
  expect(await promptsSent(rig)).toEqual(["First", expect.stringContaining("Look again")]);
  expect(JSON.stringify((await rig.requests()).at(-1))).toContain("image_url");

  await expect(message(page, "Look again")).toContainText("2/2");
  await button(page, "Previous branch").click();
  await expect(log(page)).toContainText("A walrus.");
  await expect(message(page, "What is this?")).toContainText("1/2");
  await expect(button(page, "Previous branch")).toBeFocused();

  // A hit on another branch opens the tree there.
  await send(page, "/search seal");
  await page.getByRole("option", { name: "seal" }).last().click();
  await expect(node(page, "A seal.")).toHaveAttribute("aria-selected", "true");
  await button(page, "Label").click();
  await page.getByRole("textbox", { name: "Label" }).fill("second try");
  await page.keyboard.press("Enter");
  await expect(node(page, "A seal.")).toContainText("second try");
  await expectAccessible(page);
  await rig.script([say("It was taken for a walrus.")]);
  await page.getByRole("checkbox", { name: "Sum up" }).check();
  await button(page, "Move here").click();
  await page.getByRole("button", { name: /^Summary of another branch \$/ }).click();
  await expect(log(page)).toContainText("It was taken for a walrus.");
  await expect(prompts(page)).toHaveText(["First", "Look again"]);
});

test("a session is forked, cloned, exported and imported", async ({ page, rig }) => {
  const original = await writeChain(rig, ["One", "Uno.", "Two <b>", "Due."]);
  const seen = [await openApp(page, rig, original)];
  async function expectAnother(texts: string[]) {
    await expect.poll(async () => seen.includes(await sessionOf(page))).toBe(false);
    seen.push(await sessionOf(page));
    await expect(prompts(page)).toHaveText(texts);
  }

  await send(page, "/clone");
  await expectAnother(["One", "Two <b>"]);
  await expect(page.getByTitle("A fork or a clone of another session")).toHaveCount(1);
  expect(await readFile(await download(page, "html"), "utf8")).toContain("Two &lt;b&gt;");
  expect(await readFile(await download(page, "markdown"), "utf8")).toContain("Due.");
  const file = await readFile(await download(page, "jsonl"));

  await send(page, "/fork");
  await expect(node(page, "Due.")).toHaveAttribute("aria-selected", "true");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await expectAnother(["One"]);
  await expect(messageBox(page)).toHaveValue("Two <b>");

  await send(page, "/import");
  const pick = (buffer: Buffer) =>
    page.locator("dialog [type=file]").setInputFiles({ name: "a.jsonl", mimeType: "text/plain", buffer });
  await pick(Buffer.from("no session\n"));
  await expect(page.getByRole("dialog").getByRole("alert")).toBeVisible();
  await pick(file);
  await expectAnother(["One", "Two <b>"]);
  expect(await rig.requests()).toEqual([]);
});

test("a straight chain of 100,000 entries is opened, scrolled, branched and exported", async ({ page, rig }) => {
  const texts = Array.from({ length: 100_000 }, (_, index) => `Entry ${index}.`);
  await openApp(page, rig, await writeChain(rig, texts));
  const entry = (index: number) => log(page).getByText(`Entry ${index}.`);
  await expect(entry(99_999)).toBeInViewport();
  await button(page, "Go to the first message").click();
  await expect(entry(0)).toBeInViewport();

  // Each step must move the text in view by exactly what was scrolled, over the edges of pages.
  await page.locator(".conversation").click({ position: { x: 4, y: 4 } });
  const walk = await page.locator(".conversation").evaluate(async (scroller) => {
    const seen = new Set<string | null>();
    let [jump, mounted] = [0, 0];
    while (!seen.has("Entry 240.")) {
      for (const prompt of scroller.querySelectorAll(".user p")) seen.add(prompt.textContent);
      const rows = [...scroller.querySelectorAll("[data-row]")];
      const row = rows.findLast((row) => row.getBoundingClientRect().top < 800) as Element;
      const step = Math.min(700, scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop);
      const expected = row.getBoundingClientRect().top - step;
      scroller.scrollTop += step;
      for (let count = 0; count < 3; count++) await new Promise(requestAnimationFrame);
      jump = Math.max(jump, Math.abs(row.getBoundingClientRect().top - expected));
      mounted = Math.max(mounted, rows.length);
    }
    return { seen: [...seen].slice(0, 121), jump, mounted };
  });
  expect(walk.seen).toEqual(texts.slice(0, 241).filter((_, index) => index % 2 === 0));
  expect(walk.jump).toBeLessThan(2);
  expect(walk.mounted).toBeLessThan(50);
  await button(page, "Jump to latest").click();
  await expect(entry(99_999)).toBeInViewport();

  const exported = await readFile(await download(page, "markdown"), "utf8");
  expect(exported.match(/Entry \d+\./g)?.slice(-100_000)).toEqual(texts);

  await button(page, "Show the session tree").click();
  await expect(node(page, "Entry 99999.")).toBeInViewport();
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowDown");
  await expect(node(page, "Entry 1.")).toHaveAttribute("aria-selected", "true");
  expect(await page.getByRole("option").count()).toBeLessThan(50);
  await page.keyboard.press("Enter");
  await expect(prompts(page)).toHaveText(["Entry 0."]);
  await send(page, "Another way");
  await expect(log(page).getByText("ok", { exact: true })).toBeVisible();
  await expect(message(page, "Another way")).toContainText("2/2");
  expect(await promptsSent(rig)).toEqual(["Entry 0.", "Another way"]);
});
