import { chmod, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import {
  button,
  expect,
  expectAccessible,
  git,
  messageBox,
  onDisk,
  openApp,
  promptsSent,
  put,
  type Rig,
  rowsOf,
  say,
  test,
  untilIdle,
  writes,
} from "./rig";

const head = (page: Page, path: string) => page.getByRole("group", { name: path, exact: true }).first();
const line = (page: Page, text: string) => page.locator(".diff-line", { hasText: text });
const box = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
const numbered = (count: number) =>
  Array.from({ length: count }, (_, at) => `const n${at + 1} = ${at + 1};\n`).join("");
const svg = (width: number) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="40"><script>throw 1</script></svg>\n`;

const first = numbered(80);
const second = first.replace("n10 = 10", "n10 = ten").replace("n70 = 70", "n70 = seventy");

async function repository(rig: Rig, files: Record<string, string | Buffer>) {
  for (const [path, content] of Object.entries(files)) await put(rig, path, content);
  git(rig, "init");
  git(rig, "config", "user.name", "Ada");
  git(rig, "config", "user.email", "ada@example.com");
  git(rig, "add", ".");
  git(rig, "commit", "-m", "Start");
}

/** Has Pi change two lines of a.ts, and opens the Changes view. */
async function afterRound(page: Page, rig: Rig) {
  await repository(rig, { "a.ts": first });
  await rig.script([writes("a.ts", second), writes(".env", "KEY=1\n"), say("Spelled out.")]);
  const session = await openApp(page, rig);
  await messageBox(page).fill("Spell <b>two</b> numbers");
  await button(page, "Send").click();
  await expect(page.getByRole("log")).toContainText("Spelled out.");
  await untilIdle(rig, session);
  await button(page, "Show changes").click();
  await page.getByRole("button", { name: /^Spell <b>two<\/b> numbers/ }).click();
  await expect(line(page, "n10 = ten")).toBeVisible();
  return session;
}

async function openWorkingTree(page: Page, rig: Rig) {
  await openApp(page, rig);
  await page.keyboard.press("Control+Shift+G");
  await button(page, "Working tree").click();
}

test("a round is shown, undone, redone and pruned", async ({ page, rig }) => {
  await afterRound(page, rig);
  await expect(rowsOf(page, "Rounds").first()).toContainText("+2 −2");
  await expect(page.getByText(/left out of rounds and undo: \.env/)).toBeVisible();
  await expect(page.locator(".diff mark")).toHaveText(["10", "ten", "70", "seventy"]);
  await expect(line(page, "n10 = ten").locator("[style*=keyword]").first()).toHaveText("const");
  await expectAccessible(page);

  await button(page, "Show the next 20 lines").click();
  await expect(line(page, "n33 = 33")).toBeVisible();
  await expect(button(page, "33 unchanged lines")).toBeVisible();
  await page.getByRole("radio", { name: "Side by side" }).check();
  await page.reload();
  await expect(line(page, "n10 = ten").locator("code")).toHaveText(["const n10 = 10;", "const n10 = ten;"]);

  await button(page, "Undo round").click();
  await expect(page.locator(".rounds [data-undone]")).toContainText("Spell");
  expect(await onDisk(rig, "a.ts")).toBe(first);
  await button(page, "Redo round").click();
  await expect(button(page, "Undo round")).toBeVisible();
  await expect(rowsOf(page, "Rounds").first()).toContainText(/^Redo: Spell/);
  expect(await onDisk(rig, "a.ts")).toBe(second);

  await button(page, "This session").click();
  await expect(line(page, "n70 = seventy")).toBeVisible();
  await page.getByRole("button", { name: /^Spell <b>two<\/b> numbers.*Pi/ }).click();
  await button(page, "Prune old rounds").click();
  await page.getByRole("spinbutton", { name: "Rounds to keep" }).fill("1");
  await button(page, "Prune").click();
  await expect(page.getByText("This round is no longer kept.")).toBeVisible();
  expect(await onDisk(rig, "a.ts")).toBe(second);
});

test("a hunk is reverted, and a file that was edited since only after asking", async ({ page, rig }) => {
  await afterRound(page, rig);
  await button(page, "Revert this change").last().click();
  await expect(page.getByText("Reverted one change in a.ts.")).toBeVisible();
  expect(await onDisk(rig, "a.ts")).toBe(first.replace("n10 = 10", "n10 = ten"));
  await button(page, "Undo").click();
  await expect.poll(() => onDisk(rig, "a.ts")).toBe(second);

  const mine = second.replace("= ten", "= mine").replace("n40 = 40", "n40 = forty");
  await put(rig, "a.ts", mine);
  await button(page, "Revert the file").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.locator(".diff-line", { hasText: "n10 = mine" })).toBeVisible();
  await expectAccessible(page);
  await button(page, "Cancel").click();
  expect(await onDisk(rig, "a.ts")).toBe(mine);
  await button(page, "Revert the file").click();
  await dialog.getByRole("radio", { name: "Revert" }).check();
  await button(page, "Continue").click();
  await expect.poll(() => onDisk(rig, "a.ts")).toBe(first.replace("n40 = 40", "n40 = forty"));
});

test("comments by mouse and keyboard survive a reload, and are sent as one review", async ({ page, rig }) => {
  await afterRound(page, rig);
  await button(page, "Comment on line 9").dragTo(button(page, "Comment on line 11"));
  await page.keyboard.type("Use <i>digits</i>");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("article", { name: "a.ts:9–11" })).toContainText("Use <i>digits</i>");

  for (const key of ["ArrowDown", "ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown", "Enter"])
    await page.keyboard.press(key);
  await page.keyboard.type("Half a thought");
  await page.reload();
  await expect(box(page, "Comment")).toHaveValue("Half a thought");
  await expect(page.locator(".comment-form")).toContainText("a.ts:8–10");
  await button(page, "Comment on old line 70").click();
  await button(page, "Add to review").click();
  await expectAccessible(page);

  // The sidebar lists them too, and leads back to the diff.
  const listed = page.getByRole("navigation", { name: "Comments" });
  await page.getByRole("navigation", { name: "Tabs" }).getByRole("link").first().click();
  await page.getByRole("radio", { name: "Comments" }).check();
  await expect(listed).toContainText("2 not sent yet");
  await listed.getByRole("button", { name: "Edit the comment" }).first().click();
  await expect(box(page, "Comment")).toBeFocused();
  await expect(box(page, "Comment")).toHaveValue("Use <i>digits</i>");
  await page.keyboard.press("Escape");
  await page.getByRole("radio", { name: "Sessions" }).check();

  await rig.script([say("Will do.")]);
  await button(page, "Finish review").click();
  await page.getByRole("dialog").getByRole("textbox").fill("Nearly there");
  await expectAccessible(page);
  await button(page, "Send review").click();
  await expect(page.getByRole("log")).toContainText("Will do.");
  const prompts = await promptsSent(rig);
  expect(prompts).toHaveLength(2);
  for (const part of ["Nearly there", "Use <i>digits</i>", "const n11 = 11;", "Half a thought", "const n70 = 70;"]) {
    expect(prompts[1]).toContain(part);
  }
  await button(page, "Show changes").click();
  await expect(line(page, "n10 = ten")).toBeVisible();
  await expect(button(page, "Finish review")).toBeHidden();
});

test("files are staged and committed, with what the hooks say", async ({ page, rig }) => {
  await repository(rig, { "a.ts": first });
  await chmod(await put(rig, ".git/hooks/commit-msg", '#!/bin/sh\necho "hook saw it"\ngrep -q Fix "$1"\n'), 0o755);
  await put(rig, "a.ts", second);
  await put(rig, "new 文.txt", "new\n");
  await openWorkingTree(page, rig);
  await box(page, "Commit message").fill("Early");
  await box(page, "Commit message").press("Control+Enter");
  await expect(page.getByRole("alert")).toContainText("Stage the files to commit first");
  await button(page, "Stage all").click();
  await head(page, "new 文.txt").getByRole("button", { name: "Unstage" }).click();
  await page.getByRole("radio", { name: "Staged 1", exact: true }).check();
  await expect(page.locator(".diff-head")).toHaveCount(1);

  await box(page, "Commit message").fill("Wrong");
  await button(page, "Commit").click();
  await expect(page.getByRole("alert")).toContainText("hook saw it");
  await expect(box(page, "Commit message")).toHaveValue("Wrong");
  await expectAccessible(page);
  await box(page, "Commit message").fill("Fix numbers");
  await box(page, "Commit message").press("Control+Enter");
  await expect(page.locator(".commit-result")).toContainText(/Committed \w{7}.*hook saw it/s);
  expect(git(rig, "show", "--name-only", "--format=%s")).toBe("Fix numbers\n\na.ts");
  await expect(page.getByText("Nothing is staged.")).toBeVisible();
});

test("a commit clears the toasts that would cover its result", async ({ page, rig }) => {
  await afterRound(page, rig);
  await put(rig, "b.ts", "\n");
  await button(page, "Undo round").click();
  const toast = page.getByText("The changes were taken back.");
  await expect(toast).toBeVisible();
  await button(page, "Working tree").click();
  await box(page, "Commit message").fill("Early");
  await box(page, "Commit message").press("Control+Enter");
  expect(await toast.isVisible()).toBe(false);
});

test("a second repository is committed to by its name", async ({ page, rig }) => {
  const api = (...args: string[]) => git(rig, "-C", "../api", ...args);
  await rig.write("api/server.ts", "listen();\n");
  await rig.write(".gitconfig", "[user]\nname = Ada\nemail = ada@example.com\n");
  api("init", "-b", "trunk");
  await repository(rig, { "shop.workspace.json": JSON.stringify({ version: 1, context: ["../api"] }) });
  rig.args.push("--trust");
  await openWorkingTree(page, rig);
  await head(page, "../api/server.ts").getByRole("button", { name: "Stage" }).click();
  await page.getByRole("combobox", { name: "Repository" }).selectOption({ label: "../api · trunk" });
  await box(page, "Commit message").fill("Listen");
  await button(page, "Commit").click();
  await expect(page.locator(".commit-result")).toContainText("Committed");
  expect(api("show", "--name-only", "--format=%s")).toBe("Listen\n\nserver.ts");
});

test("a file that could not be brought back is not reverted", async ({ page, rig }) => {
  await repository(rig, { "a.ts": first });
  await put(rig, ".env", "KEY=1\n");
  await openWorkingTree(page, rig);
  await button(page, "Revert the file").click();
  await expect(page.getByText(/left as they are: \.env/)).toBeVisible();
  expect(await onDisk(rig, ".env")).toBe("KEY=1\n");
});

test("earlier rounds come a page at a time, and one that is open is found again", async ({ page, rig }) => {
  await afterRound(page, rig);
  const { workspace } = rig;
  let round = (await rig.api("round.list", { workspace })).rounds[0]?.id ?? "";
  for (let turn = 0; turn < 50; turn++) round = (await rig.api("round.undo", { workspace, round })).round ?? "";
  await page.reload();
  await expect(line(page, "n10 = ten")).toBeVisible();
  await expect(button(page, "Undo round")).toBeVisible();
  await button(page, "Working tree").click();
  await page.reload();
  await expect(rowsOf(page, "Rounds")).toHaveCount(50);
  await button(page, "Show earlier rounds").click();
  await expect(rowsOf(page, "Rounds").last()).toContainText("Starting point");
});

test("changes that are no lines are told in words or pictures", async ({ page, rig }) => {
  const bytes = (count: number) => Buffer.alloc(count);
  await repository(rig, { "a.bin": bytes(2000), "b.txt": "x\ny\n", "c.sh": "ls\n", "d.ts": first, "f.svg": svg(40) });
  await put(rig, "a.bin", bytes(5000));
  await put(rig, "b.txt", "x\r\ny\r\n");
  await chmod(join(rig.project, "c.sh"), 0o755);
  git(rig, "mv", "d.ts", "d2.ts");
  await symlink("b.txt", join(rig.project, "e"));
  await put(rig, "f.svg", svg(90));
  await page.setViewportSize({ width: 1440, height: 1400 });
  await openWorkingTree(page, rig);
  await expect(page.locator(".diff-note")).toHaveText([
    "Binary file, 2 kB → 5 kB",
    /^Only line ends have changed/,
    "Was a plain file, is now an executable file.",
    "The content is the same.",
    "The content is the same.",
    /^A symbolic link/,
  ]);
  await expect(head(page, "d2.ts")).toContainText("d.ts → d2.ts");
  await expect(page.locator(".diff figcaption")).toHaveText(["Before 40 × 40", "After 90 × 40"]);
  await page.emulateMedia({ colorScheme: "dark" });
  await expectAccessible(page);
});

test("a long diff draws only what shows, and keeps its place as files load", async ({ page, rig }) => {
  await repository(rig, { "gone.txt": "x\n" });
  await rm(join(rig.project, "gone.txt"));
  for (let file = 10; file < 50; file++) await put(rig, `f${file}.ts`, `// file ${file}\n${numbered(250)}`);
  await openWorkingTree(page, rig);
  await expect(line(page, "// file 10")).toBeVisible();
  await button(page, "41 files").click();
  await page.getByRole("combobox", { name: "Go to a changed file" }).fill("f40");
  await page.keyboard.press("Enter");
  await expect(line(page, "// file 40")).toBeInViewport();
  // The file above has loaded too, and has not pushed this one away.
  await expect(line(page, "n250 = 250")).toBeAttached();
  await expect(line(page, "// file 40")).toBeInViewport();
  expect(await page.locator(".diff-line").count()).toBeLessThan(150);
  await line(page, "// file 40").hover();
  await page.mouse.wheel(0, 2000);
  await expect(page.locator(".diff-current")).toContainText("f40.ts");
  await expect(line(page, "n110 = 110")).toBeInViewport();
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("two taps choose a range, and the list is one step back", async ({ page, rig }) => {
    await afterRound(page, rig);
    await expect(page.getByRole("radio", { name: "Side by side" })).toBeHidden();
    await button(page, "Comment on line 8").tap();
    await button(page, "Comment on line 11").tap();
    await box(page, "Comment").fill("Why?");
    await button(page, "Add to review").tap();
    await expect(page.getByRole("article", { name: "a.ts:8–11" })).toBeVisible();
    await expectAccessible(page);
    await button(page, "All changes").tap();
    await button(page, "Working tree").tap();
    await expect(page.getByRole("article", { name: "a.ts:8–11" })).toBeVisible();
    await expect(button(page, "Commit")).toBeInViewport({ ratio: 1 });
    await expectAccessible(page);
  });
});
