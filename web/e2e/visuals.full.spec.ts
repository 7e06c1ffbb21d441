import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Page } from "@playwright/test";
import { button, expect, expectAccessible, openApp, say, send, test, tool, untilIdle } from "./rig";

const show = (title: string, source: string) => tool("show_artifact", { title, source });
const figure = (page: Page, name: string) => page.getByRole("figure", { name, exact: true });
const inside = (page: Page, name: string) => figure(page, name).frameLocator("iframe").first().frameLocator("iframe");
const heightOf = (page: Page, name: string) =>
  figure(page, name)
    .locator("iframe")
    .evaluate((it) => it.clientHeight);
const fence = (source: string) => `\n\n\`\`\`mermaid\n${source}\n\`\`\`\n\n`;

/** Stands for the network, and counts whatever reaches it. */
async function outside() {
  const reached: string[] = [];
  const server = createServer((_, response) => response.end()).on("connection", () => reached.push("tcp"));
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = server.address() as AddressInfo;
  const udp = createSocket("udp4", () => reached.push("udp"));
  await once(udp.bind(port, "127.0.0.1").unref(), "listening");
  return { reached, port, url: `http://127.0.0.1:${port}/` };
}

test("diagrams and maths are drawn, and load nothing", async ({ page, rig }) => {
  const { url, reached } = await outside();
  const loaded: string[] = [];
  page.on("request", (request) => loaded.push(request.url()));
  const start = "It costs $5 and $10, and $e^{i\\pi} = -1$.\n$$\n\\sum_{k=1}^n k = \\frac{n(n+1)}{2}\n$$\n";
  const linked = `flowchart LR\nA["<img src='${url}' onerror='fetch(\`${url}\`)'>"] --> B@{ img: "${url}" }\nclick A "${url}"`;
  const rest = `${fence("flowchart LR\nA -->")}$\\frac{1}$ and $\\href{${url}}{a} \\includegraphics{${url}}$${fence(linked)}End.`;
  await rig.script([
    say("Plain."),
    {
      steps: [
        { text: `${start}\n\`\`\`mermaid\nflowchart LR\nPrompt --> Gate{Allowed?}\n` },
        { wait: "half" },
        { text: "Gate -->|yes| Run\nGate -->|no| Ask\n```\n" },
        { wait: "whole" },
        { text: rest },
      ],
    },
  ]);
  const session = await openApp(page, rig);
  const log = page.getByRole("log");
  await send(page, "Hello");
  await expect(log).toContainText("Plain.");
  expect(loaded.filter((it) => /mermaid|Maths|Diagram|chart/.test(it))).toEqual([]);

  await send(page, "Draw");
  const diagrams = figure(page, "Diagram");
  await expect(diagrams).toContainText("Prompt --> Gate");
  await expect(log.locator(".katex")).toHaveCount(2);
  await expect(log).toContainText("It costs $5 and $10, and");
  await rig.open("half");
  const image = await diagrams.getByRole("img").elementHandle();
  await rig.open("whole");
  await untilIdle(rig, session);
  await expect(diagrams.nth(1)).toContainText(/A -->.*could not be drawn.*line 2/s);
  await expect(log).toContainText("$\\frac{1}$ and");
  await expect(diagrams.nth(2).getByRole("img")).toBeVisible();
  expect(await image?.evaluate((it: HTMLImageElement) => it.isConnected && it.naturalWidth > 0)).toBe(true);
  await expect(log.locator(".maths :is(a, img)")).toHaveCount(0);
  await expectAccessible(page);

  const light = await image?.getAttribute("src");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(() => image?.getAttribute("src")).not.toBe(light);
  await button(page, "Enlarge").first().click();
  await expect(page.getByRole("dialog").getByRole("img", { name: /Prompt/ })).toBeVisible();
  expect(reached).toEqual([]);
});

test("an artifact runs, fits, enlarges, downloads and comes back, under a base path", async ({ page, rig }) => {
  const chart = `<div style="height: 260px"><canvas id="c" role="img" aria-label="Times"></canvas></div>
<form onsubmit="more.hidden = false"><button>More</button></form><div id="more" style="height: 200px" hidden></div>
<script>
const { data } = new Chart("c", { type: "bar", options: { maintainAspectRatio: false },
  data: { labels: ["May", "June", "July"], datasets: [{ label: "Build time (s)", data: [94, 63, 41] }] } });
c.dataset.bars = data.labels.length;
</script><!-- ${"long ".repeat(1000)} The end -->`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 80 40" width="160"><circle cx="40" cy="20" r="18" fill="currentColor"/></svg>`;
  rig.args.push("--base-path", "/tools/piazza");
  await rig.script([
    tool("mark_comment_addressed", { id: "7", reply: "It says hi now." }),
    show("Tall", '<div style="min-height: 100vh">Tall</div>'),
    show("A dot", svg),
    show("Build times", chart),
    say("Shown."),
  ]);
  await openApp(page, rig);
  await send(page, "Show");
  await expect(page.getByRole("log")).toContainText("Shown.");
  await expect(button(page, /^Address comment 7 It says hi now\. failed/)).toBeVisible();
  await expect(inside(page, "Tall").getByText("Tall")).toBeVisible();
  await expect.poll(() => heightOf(page, "A dot")).toBe(112);
  expect(await heightOf(page, "Tall")).toBeLessThan(450);

  await page.reload();
  const times = figure(page, "Build times");
  await expect(inside(page, "Build times").locator("canvas")).toHaveAttribute("data-bars", "3");
  await expect.poll(() => heightOf(page, "Build times")).toBeLessThan(330);
  await inside(page, "Build times").getByRole("button", { name: "More" }).click();
  await expect.poll(() => heightOf(page, "Build times")).toBeGreaterThan(490);

  await times.getByRole("button", { name: "Show source" }).click();
  await expect(times).toContainText("The end");
  await times.getByRole("button", { name: "Show source" }).click();
  await times.getByRole("button", { name: "Enlarge" }).click();
  await page.getByRole("dialog").frameLocator("iframe").frameLocator("iframe").getByRole("button").press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();

  for (const [name, file, source] of [
    ["Build times", "build-times.html", chart],
    ["A dot", "a-dot.svg", svg],
  ] as const) {
    const download = page.waitForEvent("download");
    await figure(page, name).getByRole("button", { name: "Download" }).click();
    expect((await download).suggestedFilename()).toBe(file);
    expect(await readFile(await (await download).path(), "utf8")).toContain(source);
  }
});

test("an artifact reaches neither Piazza nor the network", async ({ browser, rig }) => {
  const { url, port, reached } = await outside();
  // The rig's own page fails a test when a policy refuses something.
  const page = await browser.newPage();
  await rig.script([
    show(
      "Probe",
      `<p id="out"></p><button onclick="location = '${url}'">Leave</button>
<script>
const tries = [
  () => top.document.title, () => parent.document.title, () => localStorage.length, () => document.cookie,
  () => fetch("${url}", { mode: "no-cors" }), () => import("${url}"), () => open("${url}").name,
  () => { top.location = "${url}" }, () => { parent.location = "${url}" },
  () => Object.assign(new Image(), { src: "${url}" }).decode(),
];
const call = async () => {
  const peer = new RTCPeerConnection({ iceServers: [{ urls: "stun:127.0.0.1:${port}" }] });
  peer.createDataChannel("");
  await peer.setLocalDescription();
};
Promise.allSettled([call, ...tries].map(async (it) => it())).then((all) => {
  out.textContent = origin + " " + all.filter((it) => it.status === "rejected").length + " of " + all.length;
  nonesuch();
});
</script>`,
    ),
  ]);
  await openApp(page, rig);
  await send(page, "Show");
  await expect(inside(page, "Probe").locator("p")).toHaveText("null 11 of 11");
  await expect(figure(page, "Probe")).toContainText("nonesuch is not defined");
  await inside(page, "Probe").getByRole("button", { name: "Leave" }).click();
  await expect(figure(page, "Probe")).toContainText("tried to open another page");
  await button(page, "Restart").click();
  await expect(inside(page, "Probe").locator("p")).toHaveText("null 11 of 11");
  expect(reached).toEqual([]);

  const holder = await page.goto(`${rig.url}/artifact.html`);
  expect(holder?.headers()["connection-allowlist"]).toBe("()");
  expect(await page.evaluate(() => origin)).toBe("null");
  await page.close();
});
