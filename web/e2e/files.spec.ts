import { existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import {
  button,
  expect,
  expectAccessible,
  messageBox,
  onDisk,
  openApp,
  paused,
  promptsSent,
  put,
  say,
  send,
  test,
  tool,
  untilIdle,
} from "./rig";

const tabs = (page: Page) => page.getByRole("navigation", { name: "Tabs" }).getByRole("listitem");
const row = (page: Page, name: string) => page.getByRole("treeitem", { name, exact: true });
const editor = (page: Page) => page.locator(".cm-content");
const lines = (page: Page) => page.locator(".cm-line");
const pane = (page: Page) => page.locator(".pane");

async function goTo(page: Page, typed: string, path = typed) {
  await page.keyboard.press("Control+P");
  await page.getByRole("combobox", { name: "Go to" }).fill(typed);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("region", { name: path, exact: true })).toBeVisible();
}

async function append(page: Page, text: string) {
  await editor(page).press("Control+End");
  await page.keyboard.insertText(text);
}

async function comment(page: Page, on: Locator, text: string, how: "Send now" | "Collect") {
  await on.selectText();
  await button(page, "Comment").click();
  await page.keyboard.type(text);
  await button(page, how).click();
}

async function fromMenu(page: Page, name: string, entry: string) {
  await row(page, name).click({ button: "right" });
  await page.getByRole("menuitem", { name: entry }).click();
}

async function answer(page: Page, name: string) {
  await page.getByRole("textbox", { name: "Name" }).fill(name);
  await page.keyboard.press("Enter");
}

test("Pi acts on a comment, its edit is merged with the user's, and the tests run", async ({ page, rig }) => {
  await rig.write("api/test.sh", 'grep -q "Hi," src/greet.js && grep -q "// Mine" src/greet.js && echo 2 passed');
  await rig.write("notes/db.md", "# Choices\n\nWe chose Postgres.\n");
  const file = { version: 1, directories: [".", "../api"], memory: { notes: "../notes" } };
  await put(rig, "shop.workspace.json", JSON.stringify(file));
  rig.args.push("--trust");
  const edit = { path: "src/greet.js", edits: [{ oldText: "Hello", newText: "Hi" }] };
  await rig.script([
    { steps: [{ wait: "go" }, { tool: { name: "edit", arguments: edit } }] },
    tool("mark_comment_addressed", { id: "1", reply: "It says <b>hi</b> now." }),
    say("Changed."),
  ]);
  await openApp(page, rig);
  await page.getByRole("radio", { name: "Files" }).check();
  await expect(row(page, "api")).toBeVisible();
  await expect(row(page, "notes")).toContainText("memory");
  await row(page, "notes").click();
  await row(page, "db.md").click();
  await expect(pane(page)).toContainText("Read only");
  await row(page, "src").click();
  await row(page, "greet.js").click();
  await button(page, "Split beside the chat").click();

  await comment(page, lines(page).nth(1), "Be less formal", "Send now");
  const card = editor(page).getByRole("article");
  await expect(card).toContainText("Be less formal");
  await expect(page.getByRole("log")).toContainText("Comment 1 on src/greet.js, line 2");
  await button(page, "Edit").click();
  await append(page, "// Mine\n");
  await rig.open("go");
  await expect(card).toContainText(/Addressed.*The text is gone.*It says <b>hi<\/b> now\./);
  await expect(row(page, "greet.js")).toHaveAccessibleDescription("Modified");
  await expect(pane(page)).toContainText("changed on disk");
  await expectAccessible(page);

  await button(page, "Compare and merge").click();
  await expect(lines(page)).toContainText(["Hi, ", "// Mine"]);
  await button(page, "Save").click();
  await expect(tabs(page).getByRole("img", { name: "Unsaved" })).toBeHidden();
  await card.getByRole("button", { name: "Resolve" }).click();
  await expect(card).toBeHidden();

  await button(page, "New terminal").click();
  await expect(page.locator(".xterm textarea")).toBeFocused();
  await page.keyboard.type("sh ../api/test.sh\n");
  await expect(pane(page)).toContainText("2 passed");
  await page.reload();
  await expect(pane(page)).toContainText("2 passed");
  await button(page, "Send screen to composer").click();
  await expect(messageBox(page)).toHaveValue(/2 passed/);
  await tabs(page).last().getByRole("button", { name: "Close tab" }).click();
  await button(page, "End the shell").click();
  await expect(editor(page)).toBeVisible();
  expect((await rig.api("terminal.list", { workspace: rig.workspace })).terminals).toEqual([]);
});

test("a tab follows the disk, and edits are never lost or saved over another's unasked", async ({ page, rig }) => {
  await put(rig, "a.txt", "\ufeffone\r\nlone\rreturn\r\n");
  await openApp(page, rig);
  await goTo(page, "atx:2", "a.txt");
  await expect(page.locator(".cm-activeLineGutter")).toHaveText("2");
  await page.keyboard.type("ignored");
  await expect(page.getByText("To change this file, choose Edit.")).toBeVisible();
  await page.keyboard.press("Alt+E");
  await append(page, "two");
  await page.keyboard.press("Control+S");
  await expect.poll(() => onDisk(rig, "a.txt")).toBe("\ufeffone\r\nlone\rreturn\r\ntwo");
  await put(rig, "a.txt", "theirs");
  await expect(lines(page)).toHaveText(["theirs"]);

  await append(page, " and mine");
  await page.keyboard.press("Alt+[");
  await expect(messageBox(page)).toBeVisible();
  await put(rig, "a.txt", "newer");
  await page.keyboard.press("Alt+]");
  await page.reload();
  await expect(pane(page)).toContainText("changed on disk");
  await expect(lines(page)).toHaveText(["theirs and mine"]);
  await page.keyboard.press("Control+S");
  await button(page, "Compare and merge").click();
  await expect(pane(page)).toContainText("both sides changed: 1");
  await expectAccessible(page);
  await button(page, "Take the disk's").click();
  await expect(lines(page)).toHaveText(["newer"]);
  expect(await onDisk(rig, "a.txt")).toBe("newer");

  for (const [choice, outcome] of [
    ["Overwrite", "newer!"],
    ["Reload", "other"],
  ] as const) {
    await append(page, "!");
    await put(rig, "a.txt", "other");
    await button(page, choice).click();
    await expect(pane(page)).not.toContainText("changed on disk");
    await expect(lines(page)).toHaveText([outcome]);
    expect(await onDisk(rig, "a.txt")).toBe(outcome);
  }

  await rig.restart();
  await append(page, "?");
  await rm(join(rig.project, "a.txt"));
  await expect(pane(page)).toContainText("no longer on disk");
  await expect(button(page, "Save")).toBeHidden();
  await page.keyboard.press("Alt+W");
  await button(page, "Cancel").click();
  await button(page, "Save as a new file").click();
  await expect.poll(() => onDisk(rig, "a.txt").catch(() => "")).toBe("other?");
  await append(page, "?");
  await page.keyboard.press("Alt+W");
  await button(page, "Discard edits").click();
  await expect(tabs(page)).toHaveText(["New session"]);
});

test("files are managed in the tree, found, mentioned and arranged in tabs", async ({ page, rig }) => {
  rig.env.PIAZZA_EDITOR = `sh -c 'echo "$@" > "$HOME/project/opened"' code`;
  await openApp(page, rig);
  await messageBox(page).pressSequentially("See @gree");
  await expect(page.getByRole("option")).toHaveText(["src/greet.js"]);
  await page.keyboard.press("Enter");
  await expect(messageBox(page)).toHaveValue("See @src/greet.js ");

  await page.keyboard.press("Control+Shift+F");
  await page.getByRole("combobox", { name: "Search in files" }).fill("return");
  await page.getByRole("option").click();
  await button(page, "Open in editor").click();
  await page.keyboard.press("Control+Shift+E");
  await expect(row(page, "greet.js")).toBeFocused();
  await expect(row(page, "opened")).toHaveAccessibleDescription("Untracked");
  expect(await onDisk(rig, "opened")).toContain("src/greet.js:2");
  await page.keyboard.press("Control+F");
  await page.getByRole("textbox", { name: "Find", exact: true }).pressSequentially("name");
  await expect(page.locator(".cm-searchMatch")).toHaveCount(2);

  await fromMenu(page, "project", "New folder");
  await answer(page, "docs");
  await expect(row(page, "docs")).toBeFocused();
  await fromMenu(page, "docs", "New file");
  await answer(page, "<b>.txt");
  await page.keyboard.type("Typed at once");
  await expect(lines(page)).toHaveText(["Typed at once"]);
  await page.keyboard.press("Control+S");
  await expect.poll(() => onDisk(rig, "docs/<b>.txt")).toBe("Typed at once");
  await row(page, "<b>.txt").press("F2");
  await page.keyboard.type("<i>\n");
  await expect(row(page, "<i>.txt")).toBeFocused();
  await expect(tabs(page)).toHaveText(["New session", "greet.js", "<i>.txt"]);
  await row(page, "project").focus();
  for (const key of ["ArrowDown", "ArrowRight", "ArrowLeft", "F2"]) await page.keyboard.press(key);
  await answer(page, "src");
  await expect(page.getByRole("dialog").getByRole("alert")).toBeVisible();
  await answer(page, "guide");
  await expect(page.getByRole("region", { name: "guide/<i>.txt" })).toBeVisible();
  await expect(row(page, "guide")).toBeFocused();

  const choosing = page.waitForEvent("filechooser");
  await fromMenu(page, "guide", "Upload files");
  const buffer = Buffer.alloc(1_200_000, "\0ab");
  await (await choosing).setFiles({ name: "data.bin", mimeType: "application/octet-stream", buffer });
  await row(page, "data.bin").press("Delete");
  await expect(row(page, "data.bin")).toBeHidden();
  expect(existsSync(join(rig.project, "guide/data.bin"))).toBe(false);
  await button(page, "Undo").click();
  await row(page, "data.bin").click();
  await expect(pane(page)).toContainText("This is a binary file");
  const downloading = page.waitForEvent("download");
  await button(page, "Download").click();
  expect((await readFile(await (await downloading).path())).equals(buffer)).toBe(true);

  await tabs(page).nth(1).dragTo(tabs(page).first());
  await page.keyboard.press("Alt+Shift+PageUp");
  await page.reload();
  await expect(tabs(page)).toHaveText(["greet.js", "New session", "data.bin", "<i>.txt"]);
  await expect(pane(page)).toContainText("This is a binary file");
});

test("previews are sealed off, and what cannot be shown says so", async ({ page, rig }) => {
  const script = "<script>document.body.append('ran'); parent.localStorage.clear()</script>";
  const dot = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
  await put(rig, "page.html", `<p>Hello</p>${script}`);
  await put(rig, "logo.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">${script}</svg>`);
  await put(rig, "dot.png", Buffer.from(dot, "base64"));
  await put(rig, "paper.pdf", "%PDF-1.4\n");
  await put(rig, "latin.txt", Buffer.from("caf\xe9", "latin1"));
  await put(rig, "huge.log", "line\n".repeat(1_000_000));
  await openApp(page, rig);
  const frame = page.locator("iframe");
  await goTo(page, "page.html");
  await expect(frame).toHaveAttribute("sandbox", "");
  await expect(frame.contentFrame().locator("body")).toHaveText("Hello", { useInnerText: true });
  await goTo(page, "logo.svg");
  await expect(frame.contentFrame().locator("img")).toHaveJSProperty("naturalWidth", 9);
  await goTo(page, "dot.png");
  await expect(page.getByRole("img", { name: "dot.png" })).toHaveJSProperty("naturalWidth", 1);
  await goTo(page, "paper.pdf");
  await expect(frame).toHaveAttribute("src", /^blob:/);
  await expect.poll(() => page.frames().map((one) => one.url())).toContainEqual(expect.stringMatching(/^blob:/));
  await tabs(page).last().getByRole("button", { name: "Close tab" }).click();
  await goTo(page, "latin.txt");
  await expect(pane(page)).toContainText("not valid text");
  await expect(button(page, "Edit")).toBeHidden();
  await goTo(page, "huge.log");
  await expect(pane(page)).toContainText("too large");
});

test.describe("on a phone, in the dark", () => {
  test.use({ viewport: { width: 390, height: 844 }, colorScheme: "dark", reducedMotion: "reduce" });

  test("comments on rendered Markdown are collected, and steer the run behind the file", async ({ page, rig }) => {
    await put(rig, "README.md", "# Greeter\n\nSays **hello**\nto all.\n\nSays **hello**\nto all.\n");
    await rig.script([paused, say("Noted.")]);
    const session = await openApp(page, rig);
    await send(page, "Work");
    await expect(page.getByRole("log")).toContainText("Working.");
    await goTo(page, "README.md");
    await comment(page, pane(page).getByRole("heading"), "Rename it", "Collect");
    await comment(page, pane(page).getByText("Says hello").last(), "Said twice", "Collect");
    await expect(pane(page).getByText("Not sent", { exact: true })).toHaveCount(2);
    await page.keyboard.press("Escape");
    await expect(tabs(page).first().getByRole("img")).toHaveAccessibleName("Running");
    await expectAccessible(page);
    await button(page, "Send together").click();
    await expect(pane(page).getByText("Sent", { exact: true })).toHaveCount(2);
    await rig.open("go");
    await untilIdle(rig, session);
    expect((await promptsSent(rig)).at(-1)).toMatch(/line 1:\n> Greeter\n\nRename it.*lines 6-7:.*Said twice/s);

    await put(rig, "README.md", "# Greeter\n\nNew.\n\nSays **hello**\nto all.\n");
    await button(page, "Toggle sidebar").click();
    await page.getByRole("radio", { name: "Comments" }).check();
    await expect(button(page, "README.md:5–6")).toBeVisible();
    await expectAccessible(page);
    await button(page, "README.md:5–6").click();
    await expect(page.locator(".cm-commented")).toHaveText(["# Greeter", "Says **hello**", "to all."]);
    for (const control of await page.locator(".file-bar :is(button, label)").all()) {
      await expect(control).toBeInViewport({ ratio: 1 });
    }
  });
});
