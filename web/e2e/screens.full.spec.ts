// Every main screen, at a desk and on a phone. With SCREENSHOTS naming a folder, it also leaves a picture of each.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expectLargeTargets, phone } from "./phone";
import { button, expect, messageBox, openApp, paused, rowsOf, runs, say, test, untilIdle, writes } from "./rig";

const ASKS = `export default (pi) => pi.registerCommand("ask", { handler: (_, { ui }) =>
  ui.select("Which branch?", ["main", "next"]) });`;

const sizes = {
  desk: {},
  tablet: { ...phone, viewport: { width: 768, height: 1024 } },
  phone,
  turned: { ...phone, viewport: { width: 844, height: 390 } },
};

/** Each screen is seen twice, which covers both themes and both languages. English is last, since the tests read it. */
const looks = [
  { colorScheme: "dark", language: "zh-Hans" },
  { colorScheme: "light", language: "en" },
] as const;

/** As when another tab changes the setting, so that an open dialog stays. */
async function speak(page: Page, language: string) {
  await page.evaluate((language) => {
    localStorage.setItem("piazza/language", JSON.stringify(language));
    dispatchEvent(new StorageEvent("storage", { key: "piazza/language" }));
  }, language);
  await expect(page.locator("html")).toHaveAttribute("lang", language);
}

/** Unlike the rig's, it loads axe once and opens no second page, which adds up over this many screens. */
async function expectAccessible(page: Page) {
  const axeSource = (await page.evaluate(() => "axe" in window)) ? "// It is there." : undefined;
  const axe = new AxeBuilder({ page, axeSource }).setLegacyMode().options({ resultTypes: ["violations"] });
  const { violations } = await axe.analyze();
  expect.soft(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

/** A control may be out of sight only where scrolling brings it back. */
async function expectNothingClipped(page: Page) {
  const clipped = await page.evaluate(() => {
    function isClipped(one: Element) {
      const { left, right, top, bottom } = one.getBoundingClientRect();
      let [sideways, upright] = [true, true];
      for (let around = one.parentElement; around; around = around.parentElement) {
        const { overflowX, overflowY } = getComputedStyle(around);
        sideways &&= !/auto|scroll/.test(overflowX);
        upright &&= !/auto|scroll/.test(overflowY);
        const isEdge = around.matches("dialog, .frame");
        const box = around.getBoundingClientRect();
        if (sideways && (isEdge || overflowX !== "visible") && Math.max(box.left - left, right - box.right) > 1)
          return true;
        if (upright && (isEdge || overflowY !== "visible") && Math.max(box.top - top, bottom - box.bottom) > 1)
          return true;
        if (isEdge) break;
      }
      return false;
    }
    const root = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
    return [...root.querySelectorAll("button, input, select")]
      .filter((one) => one.checkVisibility({ visibilityProperty: true }) && one.clientWidth > 1 && isClipped(one))
      .map((one) => one.outerHTML.slice(0, 160));
  });
  expect.soft(clipped, "clipped controls").toEqual([]);
}

function tour(page: Page, size: string) {
  const dialog = page.getByRole("dialog").last();
  async function check(name: string, open?: () => Promise<void>) {
    for (const { colorScheme, language } of looks) {
      await test.step(`${name}, ${colorScheme}, ${language}`, async () => {
        await page.emulateMedia({ colorScheme });
        await speak(page, language);
        await open?.();
        const folder = process.env.SCREENSHOTS;
        if (folder) await page.screenshot({ path: join(folder, `${size}-${name}-${language}.png`) });
        if (size !== "desk") await expectLargeTargets(page);
        await expectNothingClipped(page);
        await expectAccessible(page);
      });
    }
  }
  async function act(name: string) {
    await page.keyboard.press("Control+K");
    await page.getByRole("combobox", { name: "Command palette" }).fill(name);
    await page.getByRole("option", { name }).first().click();
  }
  async function leave() {
    await page.keyboard.press("Escape");
    await expect(dialog).toBeHidden();
  }
  async function visit(action: string, shows: string | RegExp, name = action.split(" ").at(-1) ?? "") {
    await act(action);
    await expect(dialog).toContainText(shows);
    await check(name);
    await leave();
  }
  return { dialog, check, act, leave, visit };
}

for (const [size, options] of Object.entries(sizes)) {
  test.describe(`${size}: axe finds nothing, and every control is whole and fits a finger`, () => {
    test.use({ ...options, contextOptions: { reducedMotion: "reduce" } });
    test.slow();

    test("in the main job", async ({ page, context, rig }) => {
      const { dialog, check, act, visit } = tour(page, size);
      async function start(text: string) {
        const { id: session } = await rig.api("session.create", { workspace: rig.workspace });
        await rig.api("session.prompt", { session, text });
        return session;
      }

      await rig.permit({ shell: "ask" });
      await rig.script([
        say("The notes are written."),
        { status: 400 },
        paused,
        writes("README.md", "# Greeter\n\nSays ciao.\n"),
        say("It says **ciao** now:\n\n```js\nconsole.log('ciao');\n```"),
        runs("npm test -- --coverage"),
      ]);
      await rig.start();
      await page.goto(rig.url);
      await expect(page.getByLabel("Password")).toBeVisible();
      await check("signin");
      const session = await openApp(page, rig);
      await check("empty");
      await visit("Show the Inbox", "Nothing needs you", "no-news");

      await untilIdle(rig, await start("Write the release notes"));
      await start("Upgrade the dependencies");
      await expect.poll(async () => (await rig.requests()).length).toBe(2);
      await start("Find the flaky test");
      await expect.poll(async () => (await rig.requests()).length).toBe(3);
      await rig.api("session.prompt", { session, text: "Make it Italian" });
      await expect(page.getByRole("group", { name: "Changed files" })).toBeVisible();
      await check("answer");
      await button(page, "Edit or rewind").click();
      await expect(dialog).toContainText("Says hello.");
      await check("rewind");
      await page.keyboard.press("Escape");
      await rig.api("session.prompt", { session, text: "Run the tests" });
      await expect(button(page, "Allow once")).toBeVisible();
      await messageBox(page).fill("Then commit");
      await button(page, "Send").click();
      await expect(page.getByRole("list", { name: "Queue" })).toBeVisible();
      await check("approval");

      await visit("Show the Inbox", /Allow once.*Retry.*release notes.*flaky/s);
      await visit("Command palette", "Actions");
      await visit("Choose a model", /basic/i);
      await visit("Choose a permission preset", "Read only");
      await act("List all sessions");
      await expect(page.getByRole("list", { name: "Needs you" })).toBeVisible();
      await check("sessions");
      await act("Show files");
      await expect(page.getByRole("treeitem", { name: /README/ })).toBeVisible();
      await check("files");
      await speak(page, "zh-Hans");
      await expect(page.getByRole("treeitem", { name: /README/ }).locator(".explorer-mark")).toHaveText("M");
      await speak(page, "en");
      await page.getByRole("treeitem", { name: /README/ }).click();
      await expect(page.locator(".pane")).toContainText("Says ciao.");
      await check("file");
      await act("Show changes");
      await expect(page.getByRole("button", { name: /^Make it Italian/ })).toBeVisible();
      await check("rounds");
      await page.getByRole("button", { name: /^Make it Italian/ }).click();
      await button(page, "Comment on line 3").click();
      await check("diff");
      await act("New terminal");
      await expect(page.locator(".xterm-rows")).toContainText(/[$#]/);
      await expect(page.locator(".tabs li:has([aria-current])").last()).toBeInViewport({ ratio: 0.99 });
      await check("terminal");
      await page.getByRole("navigation", { name: "Tabs" }).getByRole("link").first().click();
      await context.setOffline(true);
      await expect(page.getByText("You are offline.")).toBeVisible();
      await check("offline");
    });

    test("in the settings", async ({ page, rig }) => {
      const { dialog, check, act, leave, visit } = tour(page, size);
      await openApp(page, rig);
      await act("Open settings");
      const sections = page.getByRole("navigation", { name: "Sections" }).getByRole("button");
      await expect(sections.first()).toBeVisible();
      for (const section of await sections.all()) {
        await section.click();
        await expect(dialog.getByText("Loading…")).toHaveCount(0);
        await check(`settings-${await section.innerText()}`);
      }
      await leave();
      await visit("Workspace settings", "Instructions");
      await visit("Switch workspace", "project");
      await visit("Open a folder", "project");
      await act("Show or add schedules");
      await button(page, "New schedule").click();
      await dialog.getByLabel("Prompt").fill("Check the build");
      await expect(rowsOf(page, "Next times")).toHaveCount(3);
      await check("schedule");
      await button(page, "Save").click();
      await expect(button(page, "Run now")).toBeVisible();
      await check("schedules");
    });

    test("around a session", async ({ page, rig }) => {
      const { dialog, check, act, leave, visit } = tour(page, size);
      await rig.write(join(rig.project, ".pi/extensions/ask.ts"), ASKS);
      await rig.script([writes("README.md", "# Greeter\n\nSays ciao.\n"), say("It says ciao.")]);
      const session = await openApp(page, rig);
      await expect(button(page, "Trust")).toBeVisible();
      await check("trust");
      await button(page, "Trust").click();
      await expect(button(page, "Trust")).toBeHidden();
      await rig.api("session.prompt", { session, text: "Make it Italian" });
      await untilIdle(rig, session);
      await rig.api("session.prompt", { session, text: "/ask" });
      await expect(button(page, "next")).toBeVisible();
      await check("question");
      await button(page, "next").click();
      // A menu keeps the words that it has opened with.
      await check("menu", async () => {
        if (await dialog.isVisible()) await leave();
        await page.locator(".tabs [aria-haspopup=menu]").click();
        await expect(dialog).toBeVisible();
      });
      await leave();
      await visit("Show the session tree", "Make it Italian");
      await visit("Show the timeline", "Make it Italian");
      await visit("Show usage charts", "$");
      await visit("Choose the session's tools", "bash");
      await visit("Export the session", "JSONL", "export");
      await visit("Show running processes", "Nothing is running");
      await visit("Compare models", /basic/i, "compare");
      await act("Find in the transcript");
      await page.getByRole("textbox", { name: "Find in the transcript" }).fill("ciao");
      await expect(page.getByText("1 of 1")).toBeVisible();
      await check("find");
      await act("Stage and commit changes");
      await expect(page.locator(".pane")).toContainText("README.md");
      await check("commit");
      await act("Show Pi's browser");
      await expect(page.getByText("No page is open")).toBeVisible();
      await check("browser");
      await act("Search in files");
      await page.locator(".explorer").getByRole("combobox").fill("ciao");
      await expect(page.getByText("1 line in 1 file")).toBeVisible();
      await check("search");
    });

    test("at the first run", async ({ page, rig }) => {
      await rm(join(rig.home, ".pi"), { recursive: true });
      await openApp(page, rig);
      await expect(page.getByRole("button", { name: /^GitHub Copilot/ })).toBeVisible();
      await tour(page, size).check("first-run");
    });
  });
}
