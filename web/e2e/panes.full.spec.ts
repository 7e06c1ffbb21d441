import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { startProxy } from "./proxy";
import { button, expect, expectAccessible, openApp, put, say, send, test, tool, writeSession } from "./rig";

const file = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

async function goTo(page: Page, path: string) {
  await page.keyboard.press("Control+P");
  await page.getByRole("combobox", { name: "Go to" }).fill(path);
  await page.keyboard.press("Enter");
  await expect(file(page, path)).toBeVisible();
}

test("a reload keeps the file that shows, and a session's address shows its chat", async ({ page, rig }) => {
  await put(rig, "a.txt", "a\n");
  const other = await writeSession(rig, "Another question");
  await openApp(page, rig);
  await goTo(page, "a.txt");
  await page.reload();
  await expect(file(page, "a.txt")).toBeVisible();
  await page.goto(`${rig.url}/s/${other}`);
  await expect(page.getByRole("log").getByText("Another question")).toBeVisible();
});

test("paths in calls and answers open their file at the line", async ({ page, rig }) => {
  await put(rig, "src/list.txt", "one\ntwo\nthree\nfour\nzebra\n");
  await rig.script([
    tool("edit", { path: "src/list.txt", edits: [{ oldText: "three", newText: "3" }] }),
    tool("search_workspace", { query: "zebra" }),
    say("See `src/list.txt:4`, [`src/greet.js`](./src/greet.js#L2), `src/none.txt` and `../outside.txt`."),
  ]);
  await rig.write("outside.txt", "");
  await openApp(page, rig);
  await send(page, "Go");
  const log = page.getByRole("log");
  await expect(log.getByRole("link")).toHaveText(["src/list.txt:4", "src/greet.js"]);
  async function expectAt(path: string, line: number) {
    await expect(file(page, path).locator(".cm-activeLineGutter")).toHaveText(String(line));
    await page.keyboard.press("Alt+W");
  }
  await log.getByRole("link").first().click();
  await expectAt("src/list.txt", 4);
  await log.getByRole("link").last().press("Enter");
  await expectAt("src/greet.js", 2);
  await log.locator("[data-file]").click();
  await expectAt("src/list.txt", 3);

  for (const [index, line] of [3, 5].entries()) {
    const call = log.locator(".call").nth(index);
    await call.getByRole("button").press("Enter");
    await call.getByRole("link").click();
    await expectAt("src/list.txt", line);
  }
  await expectAccessible(page);
});

test("rendered Markdown shows the images beside it, and leads to files and headings", async ({ page, rig }) => {
  await put(rig, "art/a b.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>');
  const links = "[code](/src/greet.js#L2) [down](#the-end) [lost](none.md) [up](../README.md)";
  await put(rig, "docs/a.md", `![Logo](../art/a%20b.svg) ${links}\n\n${"Text.\n\n".repeat(80)}## The end!\n`);
  await put(rig, "README.md", "[Guide](docs/a.md)");
  await openApp(page, rig);
  await goTo(page, "docs/a.md");
  const link = (name: string) => page.getByRole("article").getByRole("link", { name });
  await expect(page.getByRole("img", { name: "Logo" })).toHaveJSProperty("naturalWidth", 9);
  await expect(page.getByRole("article").getByRole("link")).toHaveText(["code", "down", "up"]);
  await link("down").click();
  await expect(page.getByRole("heading", { name: "The end!" })).toBeInViewport();
  await link("up").click();
  await link("Guide").click();
  await page.reload();
  await link("code").click();
  await expect(file(page, "src/greet.js").locator(".cm-activeLineGutter")).toHaveText("2");
});

test("unsaved settings are dropped only after a question, and the first save makes the file", async ({ page, rig }) => {
  await openApp(page, rig);
  await page.getByRole("radio", { name: "Files" }).check();
  const name = page.getByRole("textbox", { name: "Name", exact: true });
  await button(page, "Workspace settings").click();
  await name.fill("Dropped");
  const question = page.getByRole("dialog", { name: "Discard your changes?" });
  for (let round = 0; round < 3; round++) {
    await page.keyboard.press("Escape");
    await expect(question).toBeVisible();
    await page.keyboard.press("Escape");
    await expect(question).toBeHidden();
    await expect(name).toHaveValue("Dropped");
  }
  await button(page, "Close").click();
  await button(page, "Discard changes").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);

  await button(page, "Workspace settings").click();
  await name.fill("Shop");
  await button(page, "Save").click();
  await expect(button(page, "Workspace: Shop")).toBeVisible();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  const about = await rig.api("workspace.read", { workspace: rig.workspace });
  expect(JSON.parse(await readFile(about.file ?? "", "utf8"))).toMatchObject({ version: 1, name: "Shop" });
  expect(about.trusted).toBe(true);
});

test("a terminal catches up after a lost connection, and asks before it ends a live shell", async ({ page, rig }) => {
  rig.env.SHELL = "/bin/sh";
  await rig.start();
  const proxy = await startProxy(rig.url);
  await page.goto(rig.link.replace(rig.url, proxy.url));
  const screen = page.locator(".xterm-rows");
  const shells = async () => (await rig.api("terminal.list", { workspace: rig.workspace })).terminals;
  async function run(command: string) {
    await expect(page.locator(".xterm textarea")).toBeFocused();
    await page.keyboard.type(`${command}\n`);
  }
  await page.getByRole("radio", { name: "Files" }).check();
  await button(page, "New terminal").click();
  await run("n=4; echo before$n");
  await expect(screen).toContainText("before4");
  proxy.silence();
  await rig.api("terminal.write", { id: (await shells())[0]?.id ?? "", data: btoa("echo during$n\n") });
  proxy.mend();
  await expect(screen).toContainText("during4");
  await run("echo after$n");
  await expect(screen).toContainText("after4");
  expect((await screen.innerText()).match(/[a-z]+4/g)).toEqual(["before4", "during4", "after4"]);

  const close = page.getByRole("button", { name: "Close tab" }).last();
  await close.click();
  await button(page, "Cancel").click();
  await screen.click({ force: true });
  await run("exit");
  await expect(page.getByText("The shell has ended")).toBeVisible();
  await close.click();
  await expect(screen).toBeHidden();
  expect(await shells()).toEqual([]);
  proxy.close();
});

test("a comment is reopened and removed, and a conflict is settled with my lines", async ({ page, rig }) => {
  await put(rig, "a.txt", "one\ntwo\n");
  await rig.script([say("Noted.")]);
  const session = await openApp(page, rig);
  const { workspace } = rig;
  await rig.api("comment.add", { workspace, session, path: "a.txt", quote: "two", line: 2, text: "Why?" });
  await page.getByRole("radio", { name: "Comments" }).check();
  await button(page, "a.txt:2").click();
  const inline = page.locator(".cm-content").getByRole("article");
  for (const action of ["Reopen", "Remove the comment"]) {
    await inline.getByRole("button", { name: "Resolve" }).click();
    await expect(inline).toBeHidden();
    await page.getByText("Resolved (1)").click();
    await button(page, action).click();
    await expect(page.getByText("Resolved (1)")).toBeHidden();
  }
  expect((await rig.api("comment.list", { workspace })).comments).toEqual([]);

  await button(page, "Edit").click();
  await page.keyboard.insertText("my ");
  await put(rig, "a.txt", "zero\none\ntheir two\n");
  await button(page, "Compare and merge").click();
  await button(page, "Keep mine").click();
  await expect(button(page, "Keep mine")).toBeHidden();
  await button(page, "Save").click();
  await expect.poll(() => readFile(join(rig.project, "a.txt"), "utf8")).toBe("zero\none\nmy two\n");
});

test("the terminal that shows says that a restart has ended it", async ({ page, rig }) => {
  await openApp(page, rig);
  await page.keyboard.press("Control+K");
  await page.getByRole("option", { name: "New terminal" }).click();
  await expect(page.locator(".xterm-rows")).toHaveText(/\S/);
  await rig.restart();
  const gone = page.getByText("This terminal is gone.");
  await expect(gone).toBeVisible();
  // This comes after the list of terminals has been asked for.
  await rig.api("terminal.open", { workspace: rig.workspace, columns: 80, rows: 24 });
  await expect(page.getByRole("navigation", { name: "Tabs" }).getByRole("listitem")).toHaveCount(3);
  await expect(gone).toBeVisible();
});
