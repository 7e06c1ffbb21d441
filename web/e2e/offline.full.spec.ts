import { once } from "node:events";
import { createServer, request } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Page } from "@playwright/test";
import { untilKept } from "./phone";
import {
  button,
  expect,
  freePort,
  messageBox,
  openApp,
  openSettings,
  password,
  paused,
  promptsSent,
  type Rig,
  send,
  sessionOf,
  test,
  untilIdle,
} from "./rig";

test.use({
  offlineWorker: true,
  // A name for loopback that the browser does not take for a secure one.
  launchOptions: [
    ({ launchOptions }, use) => use({ ...launchOptions, args: ["--host-resolver-rules=MAP piazza.test 127.0.0.1"] }),
    { scope: "worker" },
  ],
});

const versionOf = (page: Page) => page.locator("meta[name=version]");

/** A proxy through which the app seems to be of the version `old`, until `upgrade`. */
async function startOld(rig: Rig) {
  let old = true;
  const server = createServer((asked, answer) => {
    const named = old && /^\/($|\?|s\/|sw\.js)/.test(asked.url ?? "");
    const headers = { ...asked.headers, ...(named && { "accept-encoding": "identity" }) };
    const to = { host: "127.0.0.1", port: rig.port, path: asked.url, method: asked.method, headers };
    const onward = request(to, async (given) => {
      delete given.headers["content-length"];
      answer.writeHead(given.statusCode ?? 502, given.headers);
      if (named) answer.end((await text(given)).replace(/("version"(?::| content=)")\w+/, "$1old"));
      else given.pipe(answer);
    });
    asked.pipe(onward).on("error", () => (answer.headersSent ? answer.destroy() : answer.writeHead(502).end()));
  });
  server.on("upgrade", ({ url, headers }, browser) => {
    const hub = connect(rig.port, "127.0.0.1");
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    hub.write(`GET ${url} HTTP/1.1\r\n${lines.join("")}\r\n`);
    for (const socket of [browser, hub]) socket.on("error", () => browser.destroy());
    browser.pipe(hub).pipe(browser);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    async upgrade() {
      await rig.stop();
      old = false;
      await rig.start();
    },
  };
}

test("under a base path it can be installed, keeps only its own files, and opens without the hub", async ({
  page,
  context,
  rig,
}) => {
  rig.args.push("--base-path", "/tools/piazza");
  await rig.start();
  const base = `${rig.url}/tools/piazza/`;
  await page.goto(rig.link);
  await send(page, "First");
  await expect(page.getByRole("log")).toContainText("ok");
  await untilKept(page);

  const browser = await context.newCDPSession(page);
  const { errors, manifest } = await browser.send("Page.getAppManifest");
  expect([errors, manifest.startUrl, manifest.scope]).toEqual([[], base, base]);
  const { installabilityErrors } = await browser.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
  await page.reload();
  await expect(page.getByRole("log")).toContainText("ok");
  const kept = await page.evaluate(async () => {
    const all = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
    return all.flat().map(({ url }) => url);
  });
  const others = kept.filter((url) => !url.startsWith(`${base}assets/`)).sort();
  expect(others).toEqual([base, `${base}early.js`, `${base}favicon.svg`]);

  await rig.stop();
  await browser.send("Network.clearBrowserCache");
  await page.goto(base);
  await expect(page.getByText("Piazza does not answer.")).toBeVisible();
  await send(page, "Typed offline");
  await page.keyboard.press("Alt+I");
  await expect(page.getByRole("dialog")).toContainText("may be out of date");
  // Both pages have the message in their outbox.
  const second = await context.newPage();
  await second.goto(base);
  await expect(second.getByText("Waiting for a connection")).toBeVisible();
  await rig.start();
  for (const one of [page, second]) await expect(one.getByText("Waiting for a connection")).toBeHidden();
  await send(second, "Last");
  await expect.poll(() => promptsSent(rig)).toEqual(["First", "Typed offline", "Last"]);
});

for (const host of ["127.0.0.1", "piazza.test"]) {
  test(`an open page on ${host} follows an upgrade, and loses nothing that was typed`, async ({ page, rig }) => {
    rig.port = await freePort();
    const proxy = await startOld(rig);
    const origin = `http://${host}:${proxy.port}`;
    rig.args.push("--public-url", origin);
    await rig.write(join(rig.project, "a.txt"), "saved");
    await rig.start();
    const { search, hash } = new URL(rig.link);
    await page.goto(`${origin}/${search}${hash}`);
    await sessionOf(page);
    const secure = await page.evaluate(() => isSecureContext);
    expect(secure).toBe(host === "127.0.0.1");
    if (secure) await untilKept(page);
    await messageBox(page).fill("Half a thought");
    await page.getByRole("radio", { name: "Files" }).check();
    await page.getByRole("treeitem", { name: /a\.txt/ }).click();
    await button(page, "Edit").click();
    await page.locator(".cm-content").press("End");
    await page.keyboard.type(" and not");
    await openSettings(page, "Secrets");

    await proxy.upgrade();
    await expect(page.getByText("Piazza has been upgraded.")).toBeVisible();
    await expect(versionOf(page)).toHaveAttribute("content", "old");
    await page.keyboard.press("Escape");
    await expect(versionOf(page)).toHaveAttribute("content", /^\w{16}$/);
    await expect(page.locator(".cm-content")).toHaveText("saved and not");
    await page.getByRole("navigation", { name: "Tabs" }).getByRole("link").click();
    await expect(messageBox(page)).toHaveValue("Half a thought");
    await expect(page.getByText("Piazza has been upgraded.")).toBeHidden();
    const version = await versionOf(page).getAttribute("content");
    if (secure) await expect.poll(() => page.evaluate(() => caches.keys())).toEqual([`${origin}/ ${version}`]);
  });
}

test("a page that has slept catches up by itself", async ({ page, context, rig }) => {
  await rig.script([paused]);
  const session = await openApp(page, rig);
  await send(page, "Go");
  await expect(page.getByRole("log")).toContainText("Working.");
  const browser = await context.newCDPSession(page);
  await browser.send("Page.setWebLifecycleState", { state: "frozen" });
  await rig.open("go");
  await untilIdle(rig, session);
  await rig.restart();
  await browser.send("Page.setWebLifecycleState", { state: "active" });
  await expect(page.getByRole("log")).toContainText("Working. Finished.");
});

test("a sign-in that has ended shows the form in the page, and the draft is there after it", async ({ page, rig }) => {
  const session = await openApp(page, rig);
  await untilKept(page);
  await messageBox(page).fill("Half a thought");
  for (const { id } of (await rig.api("device.list", {})).devices) await rig.api("device.revoke", { id });
  await page.getByLabel("Password").fill(password);
  await page.keyboard.press("Enter");
  await expect(messageBox(page)).toHaveValue("Half a thought");
  await messageBox(page).press("Enter");
  await expect(page.getByRole("log")).toContainText("ok");
  expect(await sessionOf(page)).toBe(session);
});

test("an installed app, which has no address bar, takes a pasted link", async ({ page, rig }) => {
  // Chromium cannot emulate the display mode.
  await page.addInitScript(() => {
    const real = matchMedia;
    window.matchMedia = (query) => real(query.replace("standalone", "browser"));
  });
  await rig.start();
  await page.goto(rig.url);
  await page.getByLabel("Paste the link").fill("http://127.0.0.1/#code=wrong");
  await button(page, "Use link").click();
  await expect(page.getByRole("alert")).toBeVisible();
  await page.getByLabel("Paste the link").fill(rig.link);
  await button(page, "Use link").click();
  await expect(messageBox(page)).toBeVisible();
});
