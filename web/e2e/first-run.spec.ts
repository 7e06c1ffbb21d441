import { spawn } from "node:child_process";
import { rm } from "node:fs/promises";
import { userInfo } from "node:os";
import { join } from "node:path";
import { startEndpoint } from "./endpoint";
import { button, expect, expectAccessible, openApp, type Rig, say, send, test } from "./rig";

/** The host's network lets it reach the scripted model. */
function runInImage(rig: Rig, image: string) {
  const { uid, gid } = userInfo();
  const passed = ["PIAZZA_PASSWORD", "PIAZZA_LOCAL_PORTS", "PI_OFFLINE"].map((name) => `${name}=${rig.env[name]}`);
  const env = [...passed, `PUID=${uid}`, `PGID=${gid}`].map((variable) => `--env=${variable}`);
  const options = ["--rm", "--network=host", `--volume=${rig.project}:${rig.project}`, ...env];
  rig.launch = (args) => spawn("docker", ["run", ...options, image, "piazza", ...args]);
}

test("from an empty home folder, the panel alone leads to a first answer", async ({ page, rig }) => {
  rig.env.PIAZZA_LOCAL_PORTS = `ollama=${(await startEndpoint(rig)).port}`;
  await rm(join(rig.home, ".pi"), { recursive: true });
  if (process.env.TEST_IMAGE) runInImage(rig, process.env.TEST_IMAGE);
  await rig.script([say("Hello from beta.")]);
  await page.addInitScript(() =>
    new MutationObserver(() => {
      if (document.body?.textContent.includes("What should Pi work on?")) sessionStorage.greeted = true;
    }).observe(document, { childList: true, subtree: true }),
  );
  await openApp(page, rig);
  const panel = page.getByRole("region", { name: "Welcome to Piazza" });
  await expect(panel.getByRole("button", { name: /^GitHub Copilot/ })).toBeVisible();
  expect(await page.evaluate(() => sessionStorage.greeted), "the greeting came before the panel").toBeUndefined();
  await expectAccessible(page);

  await panel.getByRole("radio", { name: "Local server" }).check();
  await panel.getByRole("button", { name: "Custom provider" }).click();
  await expect(page.getByRole("dialog").getByLabel("URL", { exact: true })).toBeVisible();
  await page.keyboard.press("Escape");
  await button(page, "Use Ollama").click();
  await panel.getByRole("button", { name: /ollama\/beta/ }).click();
  await expect(button(page, "Work in this folder")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(panel).toBeHidden();
  await send(page, "Hello");
  await expect(page.getByRole("log")).toContainText("Hello from beta.");
  expect((await rig.requests()).map(({ model }) => model)).toEqual(["beta"]);
  expect((await rig.api("defaults.read", {})).model).toEqual({ provider: "ollama", id: "beta" });
  expect((await rig.api("settings.read", {})).firstRun).toBe("done");
});
