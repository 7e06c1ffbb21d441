import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { startEndpoint } from "./endpoint";
import { button, expect, expectAccessible, messageBox, openApp, openSettings, paused, say, send, test } from "./rig";

/** A provider with the three flows. In the browser's, a pasted code races the server's own news of the sign-in. */
const extension = (url: string) => `export default (pi) => pi.registerProvider("acme", {
  name: "Acme", baseUrl: "${url}/v1", api: "openai-completions",
  models: [{ id: "alpha", name: "Alpha", reasoning: false, input: ["text"], contextWindow: 64000, maxTokens: 999,
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 } }],
  oauth: {
    name: "Acme account",
    async login(ui) {
      const options = [{ id: "browser", label: "In the browser" }, { id: "device", label: "With a device code" }];
      const inBrowser = (await ui.onSelect({ message: "How?", options })) === "browser";
      if (inBrowser) ui.onAuth({ url: "${url}/authorize" });
      else ui.onDeviceCode({ userCode: "WDJB-MJHT", verificationUri: "${url}/authorize" });
      const granted = fetch("${url}/granted", { signal: ui.signal }).then((it) => it.text());
      const code = await Promise.race([granted, ...(inBrowser ? [ui.onManualCodeInput()] : [])]);
      const token = await fetch("${url}/token?code=" + code);
      if (!token.ok) throw new Error("The code is wrong");
      return { access: await token.text(), refresh: "s3cret-refresh", expires: Date.now() + 1e9 };
    },
    refreshToken: async (it) => it,
    getApiKey: (it) => it.access,
  },
});`;

test("each OAuth flow completes, and no token reaches the page", async ({ page, context, rig }) => {
  const waiting: (() => void)[] = [];
  const { url, seen } = await startEndpoint(rig, {
    "/granted": (_, response) => void waiting.push(() => response.end("good")),
    "/authorize": (_, response) => {
      for (const grant of waiting.splice(0)) grant();
      response.end("Granted");
    },
    "/token": ({ url }, response) => response.writeHead(url?.endsWith("=good") ? 200 : 400).end("s3cret-token"),
  });
  await rig.write(".pi/agent/extensions/acme.ts", extension(url));
  await rm(join(rig.agent, "models.json"));
  let received = "";
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      received += payload;
    }),
  );
  await openApp(page, rig);
  const code = page.getByRole("textbox", { name: "Paste the authorization code" });
  const dialog = page.getByRole("dialog", { name: "Providers" });
  async function paste(text: string) {
    await button(page, "In the browser").click();
    await code.fill(text);
    await code.press("Enter");
  }

  await page.getByRole("button", { name: /^Acme/ }).click();
  await paste("bad");
  await expect(page.getByRole("alert")).toContainText("The code is wrong");
  await button(page, "Try again").click();
  await paste("good");
  await page.getByRole("button", { name: /acme\/alpha/ }).click();
  await button(page, "Choose another").click();
  await button(page, "Open").click();
  await expect.poll(async () => (await rig.api("settings.read", {})).firstRun).toBe("done");
  await rig.script([say("Signed in.")]);
  await send(page, "Hello");
  await expect(page.getByRole("log")).toContainText("Signed in.");
  expect(seen.at(-1)?.key).toBe("Bearer s3cret-token");

  await send(page, "/logout acme");
  for (const flow of ["In the browser", "With a device code"]) {
    await button(page, "Sign out").click();
    await page.getByRole("dialog", { name: "Sign out" }).getByRole("button", { name: "Sign out" }).click();
    await expect(dialog).toContainText("Not set up");
    expect(await readFile(join(rig.agent, "auth.json"), "utf8")).not.toContain("s3cret");
    waiting.length = 0;
    await button(page, "Sign in").click();
    await button(page, flow).click();
    await expect(flow === "In the browser" ? code : dialog.getByText("WDJB-MJHT")).toBeVisible();
    await expect.poll(() => waiting.length).toBe(1);
    await expectAccessible(page);
    const [tab] = await Promise.all([context.waitForEvent("page"), dialog.getByRole("link").click()]);
    await expect(dialog.locator("dl")).toContainText("Signed in");
    await tab.close();
  }
  await button(page, "Sign in again").click();
  await expect(button(page, "In the browser")).toBeVisible();
  await button(page, "Cancel").click();
  await expect(button(page, "Sign in again")).toBeVisible();
  expect(received).not.toContain("s3cret");
});

test("the form discovers, saves and removes a provider", async ({ page, rig }) => {
  const { url, seen } = await startEndpoint(rig, {
    "/moved/models": (_, response) => response.writeHead(302, { location: "/v1/models" }).end(),
  });
  const saved = async () => JSON.parse(await readFile(join(rig.agent, "models.json"), "utf8")).providers;
  const field = (name: string) => page.getByLabel(name, { exact: true });
  await openApp(page, rig);
  await openSettings(page, "Providers");
  await expect(page.getByRole("button", { name: /^scripted Key in models.json/ })).toBeVisible();
  await expectAccessible(page);
  await button(page, "Custom provider").click();
  await expect(page.getByText("Saving writes to Pi's models.json.")).toBeVisible();
  await field("Id").fill("lab");
  await field("URL").fill(`${url}/moved`);
  await field("API key").fill("s3cret-key");
  await button(page, "Add a header").click();
  await field("Header").fill("X-Team");
  await field("Value").fill("s3cret-team");

  await button(page, "Discover models").click();
  await expect(page.getByText("This URL leads to 127.0.0.1")).toBeVisible();
  expect(seen).toEqual([]);
  await button(page, "Connect").click();
  await expect(page.getByRole("alert")).toContainText("Redirects are not followed");
  expect(seen.map(({ path }) => path)).toEqual(["/moved/models"]);
  await field("URL").fill(`${url}/v1`);
  await button(page, "Discover models").click();
  await button(page, "Connect").click();
  await page.getByRole("checkbox", { name: "alpha" }).check();
  await page.locator("summary", { hasText: "alpha" }).click();
  await field("Input cost").pressSequentially("0.05");
  await field("Takes images").check();
  await field("Thinks").check();
  await field("minimal").uncheck();
  await field("max").check();
  await field("What max sends").fill("most");
  await expectAccessible(page);
  await button(page, "Save").click();
  await expect(button(page, "Endpoint and models")).toBeVisible();
  const alpha = {
    ...{ id: "alpha", contextWindow: 64_000, input: ["text", "image"], reasoning: true },
    cost: { input: 0.05, output: 0, cacheRead: 0, cacheWrite: 0 },
    thinkingLevelMap: { minimal: null, max: "most" },
  };
  const secrets = { apiKey: "s3cret-key", headers: { "X-Team": "s3cret-team" } };
  const lab = { baseUrl: `${url}/v1`, api: "openai-completions", ...secrets, models: [alpha] };
  expect((await saved()).lab).toEqual(lab);

  // The stored secrets serve the saved URL, and no other.
  await button(page, "Endpoint and models").click();
  await button(page, "Discover models").click();
  await button(page, "Connect").click();
  await button(page, "Add all 1").click();
  expect(seen.at(-1)).toEqual({ path: "/v1/models", key: "Bearer s3cret-key", team: "s3cret-team" });
  const other = await startEndpoint(rig);
  const config = { baseUrl: `${other.url}/v1`, apiKey: "(stored)" };
  await expect(rig.api("provider.discover", { name: "lab", config, confirmed: ["127.0.0.1"] })).rejects.toThrow(
    "again",
  );
  expect(other.seen).toEqual([]);
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toContainText("2 models");
  expect((await saved()).lab).toEqual({ ...lab, models: [alpha, { id: "beta" }] });

  await button(page, "Close").click();
  await page.keyboard.press("Alt+M");
  await expect(page.getByRole("option", { name: /^lab/ })).toBeVisible();
  await page.keyboard.press("Escape");
  await send(page, "/login lab");
  await button(page, "Endpoint and models").click();
  await button(page, "Remove").click();
  await page.getByRole("dialog", { name: "Remove lab" }).getByRole("button", { name: "Remove" }).click();
  await expect.poll(async () => Object.keys(await saved())).toEqual(["scripted", "other"]);
});

test("defaults are marked and saved, and the general settings take effect", async ({ page, rig }) => {
  await openApp(page, rig);
  await send(page, "/model thinker");
  await expect(button(page, "Model: Thinker")).toBeVisible();
  await send(page, "/thinking medium");
  await expect(button(page, "Thinking level: medium")).toBeVisible();
  for (const whose of ["Pi", "this workspace"]) {
    await page.keyboard.press("Alt+M");
    await button(page, `Save for ${whose}`).click();
    await expect(page.getByText(`is now ${whose}'s default`)).toBeVisible();
  }
  await button(page, "Thinking level: medium").click();
  await expect(page.getByRole("option", { name: "medium" })).toContainText("Default · Workspace default");
  await page.keyboard.press("Escape");
  await send(page, "/model scripted/");
  await expect(page.getByRole("option", { name: "Thinker" })).toContainText("Default · Workspace default");
  await expect(page.getByRole("option", { name: "Basic" })).not.toContainText("Default");
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await openSettings(page, "General");
  await page.getByRole("checkbox", { name: "Retry automatically" }).uncheck();
  await page.getByRole("radio", { name: "Follow-up" }).check();
  await page.getByLabel("Permissions of new sessions").selectOption("readOnly");
  await expect.poll(() => rig.api("defaults.read", {})).toMatchObject({ autoRetry: false, autoCompact: true });
  await expect.poll(() => rig.api("settings.read", {})).toMatchObject({ enter: "followUp", preset: "readOnly" });
  await expectAccessible(page);
  await page.reload();
  await rig.script([paused]);
  await send(page, "Go");
  await expect(messageBox(page)).toHaveAttribute("placeholder", "Follow up when this run is over");
});

test("a prompt sent before there is a provider goes on with a local model", async ({ page, rig }) => {
  rig.env.PIAZZA_LOCAL_PORTS = `ollama=${(await startEndpoint(rig)).port}`;
  await rm(join(rig.home, ".pi"), { recursive: true });
  await rig.script([say("Hello from alpha.")]);
  await openApp(page, rig);
  await expect(page.getByRole("region", { name: "Welcome to Piazza" })).toBeVisible();
  await send(page, "Hello");
  await button(page, "Set up a provider").click();
  await button(page, "Use Ollama").click();
  await expect(button(page, /^Ollama/)).toContainText("Ready");
  await page.keyboard.press("Escape");
  await button(page, "Retry with another model").click();
  await expect(page.getByRole("option")).toContainText(["ollama/alpha", "ollama/beta"]);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("log")).toContainText("Hello from alpha.");

  await button(page, "Usage").click();
  await expect(page.getByRole("radio", { name: "Tokens" })).toBeChecked();
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+Shift+O");
  await expect(page.getByText("What should Pi work on?")).toBeVisible();
});
