import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import {
  button,
  expect,
  expectAccessible,
  git,
  messageBox,
  openApp,
  type Reply,
  type Rig,
  rowsOf,
  say,
  sessionOf,
  test,
  untilIdle,
  writes,
} from "./rig";

test.use({ reducedMotion: "reduce" });

const bar = (page: Page) => page.getByRole("region", { name: "Worktree", exact: true });
const dialog = (page: Page, name: string | RegExp) => page.getByRole("dialog", { name });
const tabs = (page: Page) => page.getByRole("navigation", { name: "Tabs" }).getByRole("listitem");
const read = (folder: string, path: string) => readFile(join(folder, path), "utf8");
const worktreesOf = async (rig: Rig) => (await rig.api("worktree.list", {})).worktrees;

/** The one worktree, once the page shows it. */
async function shown(page: Page, rig: Rig) {
  await expect(bar(page)).toBeVisible();
  const [worktree] = await worktreesOf(rig);
  if (!worktree) throw new Error("no worktree");
  expect(await sessionOf(page)).toBe(worktree.session);
  return worktree;
}

test("a session works in a worktree, is merged back after a conflict, and moves home", async ({ page, rig }) => {
  await rig.script([writes("README.md", "# Greeter\n\nSays ciao.\n"), say("It says ciao.")]);
  await openApp(page, rig);
  await messageBox(page).fill("Make it Italian");
  await expect(button(page, "Start in a worktree")).toBeVisible();
  await button(page, "Start in a worktree").click();
  const { session, workspace, branch, cwd } = await shown(page, rig);
  await expect(bar(page)).toContainText(branch);
  await expect(tabs(page)).toHaveText(["New session"]);
  await expect(messageBox(page)).toHaveValue("Make it Italian");
  await messageBox(page).press("Enter");
  await expect(page.getByRole("group", { name: "Changed files" })).toContainText("README.md");
  await untilIdle(rig, session);
  await expect(rowsOf(page, "project").getByTitle(`Worktree on ${branch}`)).toBeVisible();
  expect(await read(rig.project, "README.md")).toContain("Says hello.");
  await expectAccessible(page);

  await page.reload();
  await bar(page).getByRole("button", { name: "Changes" }).click();
  await expect(page.locator(".diff")).toContainText("Says ciao.");
  await page.getByRole("radio", { name: "Files" }).check();
  await page.getByRole("treeitem", { name: "README.md" }).click();
  await expect(page.getByRole("region", { name: "README.md" })).toContainText("Says ciao.");
  await page.getByRole("radio", { name: "Sessions" }).check();
  await page.keyboard.press("Alt+`");
  await expect.poll(async () => (await rig.api("terminal.list", { workspace })).terminals).toHaveLength(1);

  await rig.write("project/README.md", "# Greeter\n\nSays salve.\n");
  await button(page, "Merge back").click();
  await expect(rowsOf(page, "Uncommitted files")).toHaveText(["README.md"]);
  await button(page, "Merge").click();
  await button(page, "Show the project's changes").click();
  await expect(page.locator(".diff")).toContainText("Says salve.");
  await expect(bar(page)).toBeHidden();

  git(rig, "commit", "-am", "Say salve");
  await tabs(page).getByRole("link", { name: "Make it Italian" }).click();
  await button(page, "Merge back").click();
  await button(page, "Merge").click();
  await expect(dialog(page, "Merge back").getByRole("alert")).toContainText(/conflicts.*README\.md/s);
  await expectAccessible(page);
  expect(await read(rig.project, "README.md")).toContain("Says salve.");
  await button(page, "Ask Pi to merge").click();
  await expect(messageBox(page)).toHaveValue(/^Merge main into this branch.*README\.md/);
  await expect(messageBox(page)).toBeFocused();

  git(rig, "revert", "--no-edit", "HEAD");
  await button(page, "Merge back").click();
  await button(page, "Merge").click();
  await expect(dialog(page, "Merged into main")).toContainText("No file or commit is lost.");
  expect(await read(rig.project, "README.md")).toContain("Says ciao.");
  await button(page, "Remove").click();
  await expect(bar(page)).toBeHidden();
  await expect(page.getByRole("log")).toContainText("It says ciao.");
  await expect(rowsOf(page, "project")).toHaveText([/^Make it Italian/]);
  await expect(tabs(page)).toHaveText(["Make it Italian", "Changes", "New session"]);
  expect(existsSync(cwd)).toBe(false);
});

test("a set-up command is shown first, and a discard lists all that it loses", async ({ page, rig }) => {
  await rig.write("project/test.workspace.json", JSON.stringify({ version: 1, worktreeSetup: "touch proposed" }));
  await openApp(page, rig);
  await button(page, /^Manage /).click();
  await page.getByRole("menuitem", { name: "New session in a worktree" }).click();
  const command = page.getByRole("textbox", { name: "Set-up command" });
  await expect(command).toHaveValue("touch proposed");
  expect(await worktreesOf(rig)).toEqual([]);
  await expectAccessible(page);
  await command.fill("touch edited");
  await button(page, "Start").click();
  const { cwd, branch } = await shown(page, rig);
  await expect.poll(() => existsSync(join(cwd, "edited"))).toBe(true);
  expect(existsSync(join(cwd, "proposed"))).toBe(false);

  await bar(page).getByRole("button", { name: "Discard" }).click();
  await expect(rowsOf(page, "Uncommitted files")).toHaveText(["edited"]);
  await rig.write(join(cwd, "later"), "");
  const confirm = dialog(page, "Discard the worktree?").getByRole("button", { name: "Discard" });
  await confirm.click();
  await expect(rowsOf(page, "Uncommitted files")).toHaveText(["edited", "later"]);
  await expectAccessible(page);
  expect(existsSync(join(cwd, "later"))).toBe(true);
  await confirm.click();
  await expect(bar(page)).toBeHidden();
  expect(existsSync(cwd)).toBe(false);
  expect(git(rig, "branch")).not.toContain(branch);
});

test("a worktree without a message is reached and discarded from the sidebar", async ({ page, rig }) => {
  await rig.start();
  await rig.api("worktree.create", { workspace: rig.workspace });
  await rig.restart();
  await openApp(page, rig);
  await rowsOf(page, "Worktrees").getByRole("link").click();
  const { branch } = await shown(page, rig);
  await expect(page.getByRole("log").getByRole("heading")).toBeVisible();
  await bar(page).getByRole("button", { name: "Merge back" }).click();
  await expect(page.getByText("This worktree has nothing that main lacks.")).toBeVisible();
  await expect(button(page, "Merge")).toBeDisabled();
  await page.keyboard.press("Escape");
  await button(page, "New tab").click();
  await expect(bar(page)).toBeHidden();

  await button(page, `Discard the worktree on ${branch}`).click();
  await expect(dialog(page, "Discard the worktree?")).toContainText("No file or commit is lost.");
  await button(page, "Discard").click();
  await expect(rowsOf(page, "Worktrees")).toHaveCount(0);
  expect(await worktreesOf(rig)).toEqual([]);
});

test("one prompt goes to three models, and one of them is kept", async ({ page, rig }) => {
  const words = ["Ciao", "Salve", "Buongiorno"];
  const greets = (word: string): Reply => {
    const content = `export function greet(name) {\n  return \`${word}, \${name}!\`;\n}\n`;
    return { steps: [{ wait: "go" }, { tool: { name: "write", arguments: { path: "src/greet.js", content } } }] };
  };
  await rig.script([...words.map(greets), ...words.map(() => say("`greet` speaks **Italian** now."))]);
  await openApp(page, rig);
  await button(page, "Compare models").click();
  await page.getByRole("textbox", { name: "Prompt" }).fill("Greet in Italian");
  for (const name of ["Basic", "Thinker", "Small"]) await page.getByRole("checkbox", { name }).check();
  await expectAccessible(page);
  await button(page, "Send to all").click();

  const column = (name: string) => page.getByRole("region", { name, exact: true });
  const thinker = column("scripted/thinker");
  await expect(thinker).toContainText("Running");
  await expect(thinker.getByRole("button", { name: "Keep this one" })).toBeDisabled();
  await expectAccessible(page);
  await expect.poll(async () => (await rig.requests()).length).toBe(3);
  const word = words[(await rig.requests()).findIndex(({ model }) => model === "thinker")] ?? "";
  await rig.open("go");
  for (const name of ["scripted/basic", "scripted/thinker", "other/small"]) {
    await expect(column(name)).toContainText(/\$0\.\d*[1-9].*Finished.*speaks Italian now.*greet\.js/s);
  }
  await expect(thinker).toContainText(word);
  await expect.poll(async () => (await rig.api("session.list", { filter: "unread" })).sessions).toEqual([]);

  await column("other/small").getByRole("button", { name: "Open session" }).click();
  await expect(button(page, /^Model: small/i)).toBeVisible();
  await page.setViewportSize({ width: 390, height: 844 });
  await page.reload();
  await bar(page).getByRole("button", { name: "Compare" }).click();
  await thinker.getByRole("button", { name: "Keep this one" }).click();
  await button(page, "Merge").click();
  await expect(rowsOf(page, "Uncommitted files")).toHaveText(["src/greet.js", "src/greet.js"]);
  expect(await read(rig.project, "src/greet.js")).toContain(word);
  expect(await worktreesOf(rig)).toHaveLength(3);
  await button(page, "Remove").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(bar(page)).toBeHidden();
  await expect(page.getByRole("log")).toContainText("thinker");
  expect(await worktreesOf(rig)).toEqual([]);
});
