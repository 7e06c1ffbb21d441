// A second home, with a scripted model of its own, stands for another machine.
import { existsSync } from "node:fs";
import { chmod, readFile, rm } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import type { Page } from "@playwright/test";
import { test as base, browses } from "./pages";
import { expectLargeTargets, phone } from "./phone";
import {
  button,
  expect,
  expectAccessible,
  messageBox,
  openApp,
  openSettings,
  paused,
  piazza,
  promptsSent,
  type Rig,
  rowsOf,
  runs,
  say,
  send,
  sessionFile,
  sessionOf,
  untilIdle,
  withRig,
  writeSession,
  writes,
} from "./rig";

const test = base.extend<{ far: Rig }>({
  far: ({ rig }, use) =>
    withRig(async (far) => {
      await use(far);
      // The far hub ends with its last link.
      await rig.stop();
    }),
});

const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
const log = (page: Page) => page.getByRole("log");
const line = (page: Page) => page.locator(".host-line");

function appServer(far: Rig) {
  const own = Object.entries(far.env).filter(([name]) =>
    /^(HOME|PIAZZA_(DATA_DIR|RUNTIME_DIR|LOCAL_PORTS))$/.test(name),
  );
  return ["env", ...own.map((pair) => pair.join("=")), piazza, "app-server"];
}

/** Adds the host `box`, behind a link that the test can hold up, cut and mend, and opens its project. */
async function addBox(rig: Rig, far: Rig) {
  const [barrier, pids] = [join(far.home, "barrier"), join(far.home, "pids")];
  const script = `[ -e ${barrier} ] && { cat ${barrier} >&2; exit 1; }
    "$@" | sh -c 'echo $$ $PPID > ${pids}; exec cat'`;
  const command = ["sh", await far.write("link.sh", script), ...appServer(far)];
  await rig.api("host.save", { name: "box", reach: { type: "command", command } });
  const there = { path: far.project, host: "box" };
  const { id: workspace } = await rig.api("workspace.open", there);
  const ends = async () => (await readFile(pids, "utf8")).trim().split(" ").map(Number);
  return {
    workspace,
    newSession: async () => (await rig.api("session.create", { workspace })).id,
    /** Calls still arrive there, but nothing comes back. */
    async deafen() {
      for (const pid of (await ends()).slice(0, 1)) process.kill(pid, "SIGSTOP");
    },
    async cut(why = "No route to box") {
      await far.write(barrier, why);
      for (const pid of (await ends()).reverse()) process.kill(pid, "SIGKILL");
    },
    mend: () => rm(barrier),
  };
}

async function command(page: Page, name: string) {
  await page.keyboard.press("Control+K");
  await page.getByRole("combobox").fill(name);
  await page.getByRole("option", { name }).first().click();
}

test("a host is added, used for chat, approvals and search, and removed", async ({ page, rig, far }) => {
  await far.permit({ shell: "ask" });
  await openApp(page, rig);
  await page.keyboard.press("Control+O");
  await button(page, "Host: This machine").click();
  await expectAccessible(page);
  await page.getByRole("menuitem", { name: "Add a host" }).click();
  await field(page, "Name").fill("box");
  await expectAccessible(page);
  await page.getByRole("radio", { name: "Command" }).check();
  await field(page, "Command").fill(`env '${far.home}/no piazza' app-server`);
  await button(page, "Connect").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(/no piazza.*Install Piazza there/s);
  await field(page, "Command").fill(appServer(far).join(" "));
  await button(page, "Connect").click();

  await expect(button(page, "Host: box")).toBeVisible();
  await page.getByRole("option", { name: /^project/ }).click();
  await page.getByRole("option", { name: "Open project" }).click();
  await expect(button(page, "Workspace: project on box")).toBeVisible();
  await expect(page).toHaveURL(/%40box$/);
  const session = await sessionOf(page);
  await expect(page.locator(".tabs").getByRole("button", { name: "Connected box" })).toBeVisible();

  await far.script([runs("touch made"), say("Made the marmalade.")]);
  const content = "x".repeat(1_500_000);
  await page.locator("input[type=file]").setInputFiles(await rig.write("notes.txt", content));
  await send(page, "Read it");
  await expect(button(page, "Allow once")).toBeVisible();
  const stored = (await promptsSent(far)).join().match(/\/\S+notes\.txt/)?.[0] ?? "";
  expect(stored).toContain(far.home);
  expect(await readFile(stored, "utf8")).toBe(content);

  await button(page, "Start a session in project").click();
  await expect(button(page, "Workspace: project")).toBeVisible();
  await button(page, /^Inbox/).click();
  await expect(rowsOf(page, "Waiting for you").first()).toContainText(/project on box.*touch made/s);
  await button(page, "Allow once").click();
  await untilIdle(rig, session);
  expect(existsSync(join(far.project, "made"))).toBe(true);
  await page.keyboard.press("Escape");

  await page.keyboard.press("Control+K");
  await page.getByRole("combobox").fill("marmalade");
  await page.getByRole("option", { name: /project on box/ }).click();
  await expect(log(page)).toContainText("Made the marmalade.");
  await expectAccessible(page);
  expect(await rig.requests()).toEqual([]);

  await openSettings(page, "Hosts");
  const { piazza: version } = await rig.api("hub.version", {});
  await expect(rowsOf(page, "Hosts")).toContainText([`boxConnectedPiazza ${version}`]);
  await expectAccessible(page);
  await button(page, "Edit box").click();
  await expect(field(page, "Command")).toHaveValue(appServer(far).join(" "));
  await button(page, "Connect").click();
  await expect(field(page, "Command")).toBeHidden();
  await button(page, "Remove box").click();
  await button(page, "Remove").click();
  await expect(button(page, "Workspace: project")).toBeVisible();
  await expect(page.locator(".host-tag")).toHaveCount(0);
  await expect(page).not.toHaveURL(/box/);
});

test("files, terminal, review, rewind and browser are the host's", async ({ page, rig, far, serve }) => {
  rig.env.SHELL = "/bin/sh";
  const box = await addBox(rig, far);
  const readme = () => readFile(join(far.project, "README.md"), "utf8");
  const before = await readme();
  await far.script([writes("README.md", "# Greeter\n\nSays ciao.\n"), say("It says ciao."), say("Will do.")]);
  const session = await openApp(page, rig, await box.newSession());
  await send(page, "Make it Italian");
  await expect(page.getByRole("group", { name: "Changed files" })).toContainText("README.md");
  await button(page, "Show changes").click();
  await button(page, "Comment on line 3").click();
  await page.keyboard.type("Louder");
  await button(page, "Add to review").click();
  await button(page, "Finish review").click();
  await button(page, "Send review").click();
  await expect(log(page)).toContainText("Will do.");
  expect((await promptsSent(far))[1]).toContain("Louder");
  await untilIdle(rig, session);
  await log(page).getByText("Make it Italian").hover();
  await button(page, "Edit or rewind").first().click();
  await button(page, "Rewind").click();
  await expect(messageBox(page)).toHaveValue("Make it Italian");
  expect(await readme()).toBe(before);

  await far.script([browses("open", { url: await serve(() => "Hi") }), browses("screenshot", { size: "tablet" })]);
  await send(page, "Look");
  await expect(log(page).locator(".thumbnail img")).toHaveJSProperty("naturalWidth", 768, { timeout: 120_000 });
  await untilIdle(rig, session);

  await page.getByRole("radio", { name: "Files" }).check();
  await page.getByRole("treeitem", { name: "src", exact: true }).click();
  await page.getByRole("treeitem", { name: "greet.js" }).click();
  await button(page, "Edit").click();
  await expect(button(page, /editor/)).toHaveCount(0);
  await page.locator(".cm-content").press("Control+End");
  await page.keyboard.insertText("// Mine");
  await page.keyboard.press("Control+S");
  await expect.poll(() => readFile(join(far.project, "src/greet.js"), "utf8")).toContain("// Mine");
  await far.write("project/src/greet.js", "// Theirs");
  await expect(page.locator(".cm-line")).toHaveText(["// Theirs"]);

  const screen = page.locator(".xterm-rows");
  await button(page, "New terminal").click();
  await expect(page.locator(".xterm textarea")).toBeFocused();
  await page.keyboard.type("n=4; pwd\n");
  await expect(screen).toContainText(far.project);
  // The hub does not try this again by itself.
  await box.cut("Permission denied (publickey).");
  await expect(line(page)).toContainText("ssh must get in without asking.");
  await box.mend();
  await button(page, "Reconnect").click();
  await expect(line(page)).toBeEmpty();
  await screen.click({ force: true });
  await page.keyboard.type("echo after$n\n");
  await expect(screen).toContainText("after4");
  await page.keyboard.type("exit\n");
  await expect(page.getByText("The shell has ended")).toBeVisible();
  // A terminal would keep the far hub there after the test.
  await button(page, "Close tab").last().click();
  await expect(screen).toBeHidden();
});

test("a cut link loses nothing, sends nothing twice, and holds up no other host", async ({ page, rig, far }) => {
  const box = await addBox(rig, far);
  await far.script([paused, say("Second answer."), say("Third answer.")]);
  const session = await openApp(page, rig, await box.newSession());
  await expect(page.getByText("What should Pi work on?")).toBeVisible();
  await box.cut();
  await send(page, "First");
  await expect(rowsOf(page, "Queue")).toContainText(["First"]);
  await box.mend();
  await expect(log(page)).toContainText("Working.");
  await messageBox(page).fill("Half a thought");
  await box.cut();
  await expect(line(page)).toContainText(/box is not connected\..*No route to box/);
  await expect(log(page)).toContainText("Working.");
  await expectAccessible(page);
  await far.open("go");
  await box.mend();
  // The hub's own tries are far apart by now.
  await rig.api("host.connect", { name: "box" });
  await expect(log(page)).toContainText("Working. Finished.");
  await expect(messageBox(page)).toHaveValue("Half a thought");
  await untilIdle(rig, session);

  // The host takes this one, but its reply is lost.
  await box.deafen();
  await send(page, "Second");
  await expect.poll(() => promptsSent(far)).toEqual(["First", "Second"]);
  await box.cut();
  await expect(line(page)).toContainText("box is not connected.");
  await page.reload();
  await expect(page.getByText("The conversation shows as soon as there is a connection.")).toBeVisible();
  await send(page, "Third");
  await expect(rowsOf(page, "Queue")).toContainText(["Second", "Third"]);

  await button(page, "Start a session in project").click();
  await send(page, "Here");
  await expect.poll(() => promptsSent(rig)).toEqual(["Here"]);
  await page.getByRole("list", { name: "project on box" }).getByRole("link", { name: /First/ }).click();
  await expect(button(page, "Workspace: project on box")).toBeVisible();
  await box.mend();
  await rig.api("host.connect", { name: "box" });
  await expect(log(page)).toContainText(/Second answer\..*Third answer\./s);
  await untilIdle(rig, session);
  expect(await promptsSent(far)).toEqual(["First", "Second", "Third"]);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("settings, clones, imports and the trash go to the right machine", async ({ page, rig, far }) => {
  const old = await writeSession(far, "Old and far");
  const box = await addBox(rig, far);
  const there = { host: "box" };
  await openApp(page, rig, await box.newSession());
  await openSettings(page, "Secrets");
  const chooser = page.getByRole("combobox", { name: "Host" });
  await expect(chooser).toHaveValue("box");
  await field(page, "Name").fill("FAR");
  await field(page, "Value").fill("a value that is far");
  await button(page, "Add").click();
  await expect(rowsOf(page, "Secrets")).toContainText(["FAR"]);
  await chooser.selectOption("This machine");
  await expect(page.getByText(/^No secrets/)).toBeVisible();
  expect((await rig.api("secret.list", {})).names).toEqual([]);
  await button(page, "General").click();
  await chooser.selectOption("box");
  await page.getByRole("spinbutton", { name: /Idle processes/ }).fill("7");
  await page.keyboard.press("Tab");
  await expect.poll(async () => (await rig.api("settings.read", there)).maxIdle).toBe(7);
  expect((await rig.api("settings.read", {})).maxIdle).not.toBe(7);
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await page.keyboard.press("Control+O");
  await page.getByRole("option", { name: "Clone a repository" }).click();
  await field(page, "Repository URL").fill(join(rig.home, "shop.git"));
  await expect(field(page, "New folder")).toHaveValue(join(far.home, "shop"));
  await button(page, "Clone").click();
  await expect(page.getByRole("alert")).toContainText("shop.git");
  await expectAccessible(page);
  await field(page, "Repository URL").fill(rig.project);
  await field(page, "New folder").fill("~/shop");
  await button(page, "Clone").click();
  await expect(button(page, "Workspace: shop on box")).toBeVisible();
  expect(existsSync(join(far.home, "shop/README.md"))).toBe(true);

  await rig.api("session.delete", { session: `${old}@box` });
  await command(page, "List the trash");
  await expect(rowsOf(page, "Trash")).toContainText([/Old and far.*on box/]);
  await button(page, "Empty the trash").click();
  await page.getByRole("dialog").locator("[type=submit]").click();
  await expect(rowsOf(page, "Trash")).toHaveCount(0);

  await command(page, "Import");
  const file = sessionFile(rig, await writeSession(rig, "Brought along"));
  await page.getByRole("dialog").locator("input[type=file]").setInputFiles(file);
  await expect(log(page)).toContainText("Brought along");
  expect(await sessionOf(page)).toMatch(/@box$/);
});

test("a host without a provider has a first run of its own", async ({ page, rig, far }) => {
  await rm(join(far.agent, "models.json"));
  const box = await addBox(rig, far);
  await openApp(page, rig, await box.newSession());
  await page.locator(".first-run").getByRole("button", { name: "Dismiss" }).click();
  await expect(page.locator(".first-run")).toBeHidden();
  const there = { host: "box" };
  expect((await rig.api("settings.read", there)).firstRun).toBe("dismissed");
  expect((await rig.api("settings.read", {})).firstRun).toBe("pending");
});

test.describe("in Chinese", () => {
  test.use({ locale: "zh-CN", colorScheme: "dark" });

  test("another version is explained", async ({ page, rig, far }) => {
    const older = `"$@" | sed -u 's/"piazza":"[^"]*"/"piazza":"0.0.1"/'`;
    await rig.api("host.save", {
      name: "old",
      reach: { type: "command", command: ["sh", "-c", older, "sh", ...appServer(far)] },
    });
    await page.goto(rig.link);
    await button(page, "设置").click();
    await button(page, "主机").click();
    await expect(rowsOf(page, "主机")).toContainText([
      /已连接Piazza 0\.0\.1.*old runs Piazza 0\.0\.1.*Update the older one/s,
    ]);
    await expectAccessible(page);
    await button(page, "添加主机").click();
    await field(page, "名称").fill("old");
    await page.getByRole("radio", { name: "kubectl" }).check();
    await field(page, "Pod").fill("web-0");
    await button(page, "连接").click();
    await expect(page.getByRole("alert")).toContainText("已有名为 old 的主机");
  });
});

test.describe("on a phone, in the dark", () => {
  test.use({ ...phone, colorScheme: "dark" });

  // The real API server is in the Rust tests. This `kubectl` only notes what it is asked, and reaches the far home.
  test("a cluster workspace is made, sleeps while it is only listed, wakes and is deleted", async ({
    page,
    rig,
    far,
  }) => {
    const asked = join(rig.home, "asked");
    const kubectl = await rig.write(
      "bin/kubectl",
      `#!/bin/sh\necho "$*" >> ${asked}\ncase " $* " in *" exec "*) exec ${appServer(far).join(" ")};; *) cat >> ${asked}; echo >> ${asked};; esac\n`,
    );
    await chmod(kubectl, 0o755);
    rig.env.PATH = `${dirname(kubectl)}${delimiter}${rig.env.PATH}`;
    const wakings = async () => (await readFile(asked, "utf8")).match(/--replicas=1/g)?.length;
    const drawer = () => button(page, "Toggle sidebar").tap();
    await far.script([say("From the pod.")]);
    await openApp(page, rig);

    await command(page, "New cluster workspace");
    await field(page, "Repository URL").fill(rig.project);
    await expect(field(page, "Name")).toHaveValue("project");
    await field(page, "Name").fill("pod");
    await button(page, "Create").tap();
    await expect(page.getByRole("alert")).toContainText("needs an image");
    await page.getByText("Options").tap();
    await field(page, "Image").fill("example.invalid/piazza:1");
    await page.getByRole("spinbutton").fill("0.1");
    await expectAccessible(page);
    await expectLargeTargets(page);
    await button(page, "Create").tap();
    await expect(line(page)).toHaveText("pod");
    expect(await readFile(asked, "utf8")).toContain('"image":"example.invalid/piazza:1"');
    await messageBox(page).fill("Hello");
    await button(page, "Send").tap();
    await expect(log(page)).toContainText("From the pod.");

    await drawer();
    await button(page, "Start a session in project").tap();
    await drawer();
    await expect(button(page, "pod Asleep")).toBeVisible();
    await page.reload();
    await command(page, "Open a folder");
    await expect(page.getByRole("option", { name: /^project/ })).toBeVisible();
    await expectLargeTargets(page);
    await page.keyboard.press("Escape");
    await drawer();
    await openSettings(page, "General");
    await page.getByRole("combobox", { name: "Host" }).selectOption("pod");
    await expect(page.getByText("pod is asleep.")).toBeVisible();
    await button(page, "Hosts").tap();
    await expect(rowsOf(page, "Hosts")).toContainText(["Asleep"]);
    await expectAccessible(page);
    await expectLargeTargets(page);
    expect(await wakings()).toBe(1);

    await page.reload();
    await drawer();
    await page.getByRole("link", { name: /Hello/ }).tap();
    await expect(log(page)).toContainText("From the pod.");
    expect(await wakings()).toBe(2);

    await command(page, "Manage hosts");
    await button(page, "Remove pod").tap();
    await page.getByRole("checkbox", { name: /Delete it with its volume/ }).check();
    await expectAccessible(page);
    await button(page, "Delete for good").tap();
    await expect(line(page)).toHaveCount(0);
    expect(await readFile(asked, "utf8")).toContain("delete statefulset piazza-pod");
  });
});
