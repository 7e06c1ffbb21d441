import { once } from "node:events";
import { appendFile, readFile, rename } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, messageBox, openApp, type Rig, say, send, test, writeChain, writeSession, writes } from "./rig";

const tool = (name: string, args: object) => ({ tool: { name, arguments: args } });
const button = (page: Page, name: string | RegExp) => page.getByRole("log").getByRole("button", { name, exact: true });
const paragraphs = (from: number, count: number) =>
  Array.from({ length: count }, (_, index) => `Paragraph ${from + index}.\n\n`).join("");
const settings = async (rig: Rig, more: object) => {
  const path = join(rig.agent, "settings.json");
  await rig.write(path, JSON.stringify({ ...JSON.parse(await readFile(path, "utf8")), ...more }));
};

test("Pi reads a file, edits it and runs a command that is approved, all streaming", async ({ page, rig }) => {
  await rig.permit({ shell: "ask" });
  await rig.write(join(rig.project, "sum.js"), "const sum = (a, b) => a - b;\n");
  const command = "printf '\\033[32mfirst\\033[0m\\n'; until [ -e go ]; do sleep 0.05; done; echo second";
  await rig.script([
    { steps: [{ thinking: "Look before leaping." }, { wait: "thought" }, tool("read", { path: "sum.js" })] },
    { steps: [tool("edit", { path: "sum.js", edits: [{ oldText: "a - b", newText: "a + b" }] })] },
    { steps: [tool("bash", { command })] },
    { steps: [{ text: "It adds" }, { wait: "answer" }, { text: " now." }] },
  ]);
  await openApp(page, rig);
  const log = page.getByRole("log");
  await send(page, "Fix the sum");
  await expect(button(page, /^Thinking Look before leaping/)).toBeVisible();
  await rig.open("thought");

  const card = log.getByRole("region", { name: "Pi wants to run a command" });
  await expect(card).toContainText(command);
  await expect(messageBox(page)).toBeFocused();
  await button(page, "Allow once").click();
  await expect(log.locator(".terminal")).toHaveText("first");
  await expect(log.getByText("first", { exact: true })).toHaveAttribute("style", /--ansi-green/);
  await rig.write(join(rig.project, "go"), "");

  await expect(log.getByText("It adds", { exact: true })).toBeVisible();
  await expect(button(page, "Copy answer")).toBeHidden();
  await rig.open("answer");
  await expect(log.locator(".total")).toHaveText(/basic.* in · .* out/);
  expect(await readFile(join(rig.project, "sum.js"), "utf8")).toContain("a + b");

  await button(page, /^Read 1 file, edited 1 file, ran 1 command/).click();
  await button(page, /^Read sum.js 1 line/).click();
  await expect(log.locator('[data-line="1"]')).toHaveText("const sum = (a, b) => a - b;");
  await button(page, /^Edited sum.js \+1 −1/).click();
  await expect(log.locator('.code-line[data-change="added"]')).toHaveText("const sum = (a, b) => a + b;");
  await button(page, /^Ran printf/).click();
  await expect(log.locator(".terminal")).toHaveText("first\nsecond");
});

test("a denial from the keyboard alone tells the model the reason", async ({ page, rig }) => {
  await rig.permit({ shell: "ask" });
  await rig.script([{ steps: [tool("bash", { command: "touch made" })] }, { steps: [{ text: "Understood." }] }]);
  await openApp(page, rig);
  await send(page, "Go");
  await expect(button(page, "Deny")).toBeVisible();
  const reason = page.getByRole("textbox", { name: "Reason for denying" });
  await expect(async () => {
    await page.keyboard.press("Shift+Tab");
    expect(await reason.evaluate((input) => input === document.activeElement)).toBe(true);
  }).toPass({ intervals: [0], timeout: 20_000 });
  await page.keyboard.type("Not on a Friday");
  await page.keyboard.press("Enter");

  await expect(page.getByText("Understood.")).toBeVisible();
  await expect(button(page, /^Run touch made denied/)).toBeVisible();
  await expect(messageBox(page)).toBeFocused();
  expect(JSON.stringify((await rig.requests()).at(-1)?.messages.at(-1))).toContain("Not on a Friday");
});

test("Markdown is laid out while it streams", async ({ page, rig, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const text = "| a | b |\n|---|---|\n| 1 | 2 &amp; 3 |\n\n- [x] built\n- [ ] shipped\n\n```js\nconst a = 1;\nlet b";
  await rig.script([{ steps: [{ text }, { wait: "rest" }, { text: " = 2;\n```\n" }], chunk: 3, paceMs: 5 }]);
  await openApp(page, rig);
  const log = page.getByRole("log");
  await send(page, "Go");
  await expect(log.getByRole("cell")).toHaveText(["1", "2 & 3"]);
  await expect(log.getByRole("checkbox", { checked: true })).toHaveCount(1);
  await expect(log.getByText("const", { exact: true })).toHaveAttribute("style", /keyword/);
  await rig.open("rest");
  await expect(log.getByText("let", { exact: true })).toHaveAttribute("style", /keyword/);
  await button(page, "Copy code").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("const a = 1;\nlet b = 2;");
});

test("a selection outlasts the stream, and the view follows until it is scrolled up", async ({ page, rig }) => {
  await rig.script([
    { steps: [{ text: "Keep this" }, { wait: "1" }, { text: ` **and** more.\n\n${paragraphs(1, 60)}` }], paceMs: 2 },
    {
      steps: [{ text: paragraphs(61, 80) }, { wait: "2" }, { text: paragraphs(141, 40) }, { wait: "3" }],
      paceMs: 2,
    },
  ]);
  const session = await openApp(page, rig);
  const paragraph = (number: number) => page.getByText(`Paragraph ${number}.`);
  await send(page, "Go");
  await page.getByText("Keep this").dblclick({ position: { x: 10, y: 10 } });
  await rig.open("1");
  await rig.api("session.prompt", { session, text: "Again", mode: "followUp" });
  await expect(paragraph(140)).toBeInViewport();
  expect(await page.evaluate(() => getSelection()?.toString().trim())).toBe("Keep");

  await page.mouse.wheel(0, -400);
  await expect(paragraph(140)).not.toBeInViewport();
  await expect(button(page, "Jump to latest")).toBeVisible();
  const before = await paragraph(120).boundingBox();
  await rig.open("2");
  await expect(paragraph(180)).toBeAttached();
  await rig.open("3");
  await expect(page.getByRole("log")).toHaveAttribute("aria-busy", "false");
  expect(await paragraph(120).boundingBox()).toEqual(before);
  await button(page, "Jump to latest").click();
  await expect(paragraph(180)).toBeInViewport();

  await page.mouse.wheel(0, -1500);
  await expect(button(page, "Jump to latest")).toBeVisible();
  await send(page, "Once more");
  await expect(page.getByText("ok", { exact: true })).toBeInViewport();
});

test("markup stays text, and a remote image loads only on a click", async ({ page, rig }) => {
  const fetched: (string | undefined)[] = [];
  const server = createServer((request, response) => {
    fetched.push(request.url);
    response.writeHead(200, { "Content-Type": "image/svg+xml", Connection: "close" });
    response.end('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>');
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const markup = `<script>document.title="ran"</script><img src="${origin}/tag">`;
  const name = "<img src=x onerror=alert(1)>.txt";
  await rig.write(join(rig.project, name), markup);
  const answer = `${markup}\n\n[bad](javascript:alert(1)) [good](${origin}/page)\n\n![A chart](${origin}/chart)`;
  await rig.script([{ steps: [tool("read", { path: name })] }, { steps: [{ text: answer }] }]);
  await openApp(page, rig);
  const log = page.getByRole("log");
  await send(page, "Go");
  await expect(button(page, "Copy answer")).toBeVisible();
  await log.getByRole("button", { name }).click();
  await send(page, "!cat ./*.txt");

  await expect(log.locator(".terminal")).toHaveText(markup);
  await expect(log.locator('[data-line="1"]')).toHaveText(markup);
  await expect(log.locator(".markdown p").first()).toHaveText(markup);
  await expect(log.locator("script, img")).toHaveCount(0);
  await expect(log.getByRole("link", { name: "bad" })).toHaveCount(0);
  await expect(log.getByRole("link", { name: "good" })).toHaveAttribute("rel", "noopener noreferrer");
  expect(fetched).toEqual([]);
  await button(page, /Load image from/).click();
  await expect(log.getByRole("img", { name: "A chart" })).toHaveJSProperty("naturalWidth", 9);
  expect(fetched).toEqual(["/chart"]);
  server.close();
});

test("a retry shows its attempt, cause and countdown", async ({ page, rig }) => {
  await settings(rig, { retry: { enabled: true, maxRetries: 3, baseDelayMs: 60_000 } });
  await rig.script([{ status: 429 }]);
  await openApp(page, rig);
  await send(page, "Go");
  const status = page.getByRole("log").getByRole("status");
  await expect(status).toContainText(/Retrying, attempt 1 of 3\s*in \d+s.*429/);
  await page.getByRole("button", { name: "Stop", exact: true }).click();
  await expect(status).toBeEmpty();
});

test("a failed run is held until it is retried", async ({ page, rig }) => {
  await rig.script([{ status: 400 }, { steps: [{ text: "Better now." }] }]);
  await openApp(page, rig);
  await send(page, "Go");
  await expect(page.getByRole("region", { name: "The run did not finish" })).toContainText("400");
  await button(page, "Retry").click();
  await expect(page.getByText("Better now.")).toBeVisible();
  await expect(button(page, "Skip")).toBeHidden();
});

test("a session whose folder is gone says so once, and goes on when it is back", async ({ page, rig }) => {
  await openApp(page, rig, await writeSession(rig, "Long ago"));
  await rename(rig.project, `${rig.project}.away`);
  await send(page, "Go");
  await expect(page.getByRole("region", { name: "The run did not finish" })).toContainText(rig.project);
  await expect(page.getByText("Pi did not start")).toBeHidden();
  await expect(button(page, "Skip")).toBeHidden();
  await rename(`${rig.project}.away`, rig.project);
  await button(page, "Retry").click();
  await expect(page.getByText("ok", { exact: true })).toBeVisible();
  await expect(page.getByText("Pi did not start")).toBeHidden();
});

test("a compaction is shown while it runs, and leaves its summary", async ({ page, rig }) => {
  await settings(rig, { compaction: { keepRecentTokens: 1 } });
  await rig.script([{ steps: [{ text: paragraphs(1, 5) }] }, { steps: [{ wait: "summary" }, { text: "The gist." }] }]);
  const session = await openApp(page, rig);
  await send(page, "Go");
  await expect(button(page, "Copy answer")).toBeVisible();
  await expect(page.getByRole("log")).toHaveAttribute("aria-busy", "false");
  const total = await page.locator(".total").innerText();
  await rig.api("session.compact", { session });
  await expect(page.getByRole("log").getByRole("status")).toHaveText("Compacting the context");
  await rig.open("summary");
  await page.getByRole("button", { name: /^Context compacted \$/ }).click();
  await expect(page.getByText("The gist.")).toBeVisible();
  await expect(page.locator(".total")).toHaveText(total, { useInnerText: true });
});

test("a command that is stopped before it begins does not read as run", async ({ page, rig }) => {
  const calls = [{ command: "touch marker" }, {}].map((input) => ({ tool: { name: "bash", arguments: input } }));
  await rig.script([{ steps: [...calls, { text: "Stop me" }, { wait: "never" }] }]);
  await openApp(page, rig);
  await send(page, "Go");
  await expect(page.getByText("Stop me")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.locator(".call .line")).toHaveText(["Run touch marker not started", "Run not started"]);
  await page.locator(".call .line").last().click();
  await expect(page.locator(".call .panel")).toHaveText("The run ended before this began.");
});

test("an extension's questions are answered in cards", async ({ page, rig }) => {
  await rig.write(
    join(rig.agent, "extensions/ask.ts"),
    `export default (pi) => pi.registerCommand("ask", { handler: async (_, { ui }) => {
      const answers = [await ui.select("Colour", ["red", "blue"]), await ui.confirm("Sure", "Really?"),
        await ui.input("Name"), await ui.editor("Notes", "draft"), await ui.input("Age")];
      pi.sendMessage({ customType: "answers", content: answers.map(String).join(", "), display: true });
    } });`,
  );
  const session = await openApp(page, rig);
  const asked = rig.api("session.prompt", { session, text: "/ask" });
  await button(page, "blue").click();
  await button(page, "No").click();
  await page.getByRole("textbox", { name: "Name", exact: true }).fill("tree");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("textbox", { name: "Notes" })).toHaveValue("draft");
  await button(page, "Submit").click();
  await page.getByRole("region", { name: "Age", exact: true }).getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByText("blue, false, tree, draft, undefined")).toBeVisible();
  await asked;
});

test("a long session opens at its end, scrolls to its start without a jump, and keeps its place", async ({
  page,
  rig,
}) => {
  const timestamp = "2026-01-01T00:00:00.000Z";
  const header = {
    type: "session",
    version: 3,
    id: "0190aaaa-0000-7000-8000-000000000001",
    timestamp,
    cwd: rig.project,
  };
  const entry = (index: number) => {
    const text = index % 2 ? paragraphs(index * 10, 1 + (index % 5)) : `Prompt ${index / 2}`;
    const message = { role: index % 2 ? "assistant" : "user", content: [{ type: "text", text }], stopReason: "stop" };
    return { type: "message", id: `e${index}`, parentId: index ? `e${index - 1}` : null, timestamp, message };
  };
  const lines = (entries: object[]) => entries.map((line) => `${JSON.stringify(line)}\n`).join("");
  const path = await rig.write(
    "long.jsonl",
    lines([header, ...Array.from({ length: 360 }, (_, index) => entry(index))]),
  );
  await openApp(page, rig, (await rig.api("session.open", { path })).id);
  await expect(page.getByText("Paragraph 3594.")).toBeInViewport();

  // Each step must move the text in view by exactly what was scrolled, whatever is loaded or measured meanwhile.
  const walk = await page.locator(".conversation").evaluate(async (scroller) => {
    const frame = () => new Promise(requestAnimationFrame);
    const prompts = new Set<string | null>();
    let [jump, mounted] = [0, 0];
    while (!prompts.has("Prompt 0") || scroller.scrollTop > 0) {
      for (const prompt of scroller.querySelectorAll(".user p")) prompts.add(prompt.textContent);
      const rows = [...scroller.querySelectorAll("[data-row]")];
      const row = rows.find((row) => row.getBoundingClientRect().top > 100) as Element;
      const step = Math.min(400, scroller.scrollTop);
      const expected = row.getBoundingClientRect().top + step;
      scroller.scrollTop -= step;
      for (let count = 0; count < 3; count++) await frame();
      jump = Math.max(jump, Math.abs(row.getBoundingClientRect().top - expected));
      mounted = Math.max(mounted, rows.length);
    }
    return { prompts: prompts.size, jump, mounted };
  });
  expect(walk.prompts).toBe(180);
  expect(walk.jump).toBeLessThan(2);
  expect(walk.mounted).toBeLessThan(50);

  await page.locator(".conversation").evaluate((scroller) => scroller.scrollBy(0, 900));
  const prompt = page.getByText("Prompt 6", { exact: true });
  await expect(prompt).toBeInViewport();
  const before = await prompt.boundingBox();
  await page.getByRole("button", { name: "New session" }).first().click();
  await expect(page.getByText("What should Pi work on?")).toBeVisible();
  await page.getByRole("navigation", { name: "Tabs" }).getByRole("link", { name: "Prompt 0" }).click();
  await expect.poll(() => prompt.boundingBox()).toEqual(before);

  // A hub that has started anew sends only the last page, here one that does not even meet what the page holds.
  await rig.stop();
  await appendFile(path, lines(Array.from({ length: 150 }, (_, index) => entry(360 + index))));
  const height = () => page.locator(".conversation").evaluate((scroller) => scroller.scrollHeight);
  const shorter = await height();
  await rig.start();
  await expect.poll(height).toBeGreaterThan(shorter + 3000);
  expect(await prompt.boundingBox()).toEqual(before);
  await button(page, "Jump to latest").click();
  await expect(page.getByText("Paragraph 5094.")).toBeInViewport();
});

test("the newest rows of an opened session stay when a tall one before them is measured", async ({ page, rig }) => {
  const earlier = Array.from({ length: 41 }, (_, index) => `Message ${index}`);
  const session = await writeChain(rig, [...earlier, paragraphs(0, 19), "One", "Two", "Three", "The newest"]);
  await page.addInitScript(() => {
    new MutationObserver((changes) => {
      const removed = changes.flatMap(({ removedNodes }) => [...removedNodes]);
      if (removed.some((node) => node.textContent?.includes("The newest"))) sessionStorage.setItem("removed", "yes");
    }).observe(document, { childList: true, subtree: true });
  });
  await openApp(page, rig, session);
  await expect(page.getByText("The newest")).toBeInViewport();
  await expect(page.getByText("Message 40")).toBeAttached();
  expect(await page.evaluate(() => sessionStorage.getItem("removed"))).toBeNull();
});

test("a run that also writes a file gives no count of lines, which would miss that file", async ({ page, rig }) => {
  const edit = tool("edit", { path: "a.txt", edits: [{ oldText: "one", newText: "two" }] });
  await rig.script([writes("a.txt", "one\n"), writes("b.txt", "new\n"), { steps: [edit] }, say("Done.")]);
  await openApp(page, rig);
  await send(page, "Write and edit");
  await expect(page.getByRole("log")).toContainText("Done.");
  await expect(button(page, /^Edited 2 files/)).not.toContainText("+1");
});
