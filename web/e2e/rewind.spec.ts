import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { button, expect, messageBox, openApp, say, send, test, writes } from "./rig";

test("an answer ends with its files, and a rewind of both is redone", async ({ page, rig }) => {
  const readme = () => readFile(join(rig.project, "README.md"), "utf8");
  const before = await readme();
  await rig.script([writes("README.md", "# Greeter\n\nSays ciao.\n"), say("It says ciao.")]);
  await openApp(page, rig);
  await send(page, "Make it Italian");
  const files = page.getByRole("group", { name: "Changed files" });
  await expect(files.getByRole("listitem")).toHaveText(["README.md +1 −1"]);

  await button(page, "Edit or rewind").click();
  await expect(page.getByRole("dialog")).toContainText("Says hello.");
  await button(page, "Rewind").click();
  await expect(messageBox(page)).toHaveValue("Make it Italian");
  await expect(page.getByRole("log")).not.toContainText("It says ciao.");
  expect(await readme()).toBe(before);

  await button(page, "Redo").click();
  await expect(page.getByRole("log")).toContainText("It says ciao.");
  await expect(messageBox(page)).toHaveValue("");
  await expect(files).not.toContainText("Undone");
  expect(await readme()).toContain("Says ciao.");
  await expect(messageBox(page)).toBeFocused();
  await expect(page.getByText("The changes are back.")).toBeVisible();
  await expect(button(page, "Undo")).toBeHidden();

  // Without changed files there is no question, but the same way back.
  await send(page, "Thanks");
  await expect(page.getByRole("log")).toContainText("ok");
  await send(page, "/rewind");
  await expect(messageBox(page)).toHaveValue("Thanks");
  await button(page, "Redo").click();
  await expect(page.getByRole("log")).toContainText("Thanks");
});
