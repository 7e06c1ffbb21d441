import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { serveApp } from "./apps";
import { browses, test, watchRun } from "./pages";
import { expectLargeTargets, phone } from "./phone";
import { button, expect, expectAccessible, promptsSent, type Rig, rowsOf, send } from "./rig";

const picker = (page: Page) => page.getByRole("dialog", { name: "Pick element" });
const elements = (page: Page) => picker(page).getByRole("listbox");
const chips = (page: Page) => rowsOf(page, "Attachments");

/** Captures the agent's page, for picking by label or by place. */
async function capture(rig: Rig, session: string) {
  const { id, elements, width } = await rig.api("browser.capture", { session });
  const pick = (element: number) => rig.api("browser.pick", { session, capture: id, element });
  return {
    elements,
    width,
    pickAt: pick,
    pick: (label: string) => pick(elements.findIndex((box) => box.label === label)),
    at: (x: number, y: number) =>
      elements.findLast((box) => x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height)?.label,
  };
}

/** Where a point of the captured page is in the picker. */
async function positionOf(page: Page, width: number, x: number, y: number) {
  const scale = ((await elements(page).boundingBox())?.width ?? 0) / width;
  return { position: { x: x * scale, y: y * scale } };
}

async function imagesSent(rig: Rig) {
  const content = (await rig.requests()).at(-1)?.messages.at(-1)?.content;
  const urls = Array.isArray(content) ? content.flatMap((part) => part.image_url?.url ?? []) : [];
  return urls.map((url) => Buffer.from(url.split(",")[1] ?? "", "base64"));
}

const APPS = [
  { title: "React 19", name: "react", ending: "jsx", line: 10, offer: 9 },
  { title: "React 18", name: "react", ending: "jsx", line: 10, offer: 9, older: true },
  { title: "Vue 3", name: "vue", ending: "vue", line: 11, offer: 10 },
  { title: "Svelte 5", name: "svelte", ending: "svelte", line: 7, offer: 9 },
  { title: "Svelte 4", name: "svelte", ending: "svelte", line: 7, offer: 9, older: true },
] as const;

for (const { title, name, ending, line, offer, ...more } of APPS) {
  test(`a button of a ${title} app leads to its file and line`, async ({ page, rig }) => {
    // A second app has a file of the same name.
    await rig.write(join(rig.project, `a/src/Buy.${ending}`), "<button>Sell</button>\n");
    const app = await serveApp(name, join(rig.project, "shop"), "older" in more);
    try {
      const opens = browses("open", { url: app.url, wait_for: "Buy 1 now" });
      const session = await watchRun(page, rig, [opens, browses("screenshot")]);
      const { elements: boxes, width, pick } = await capture(rig, session);
      // It is written in App, though Card draws it.
      expect((await pick("p.offer")).source).toEqual({ path: `shop/src/App.${ending}`, line: offer, by: name });
      const { x = 0, y = 0 } = boxes.find(({ label }) => label === "button.buy") ?? {};

      await button(page, "Pick element").click();
      await elements(page).click(await positionOf(page, width, x + 20, y + 20));
      await expect(picker(page).getByRole("listitem")).toContainText(`Buy.${ending}:${line}`);
      await button(page, "Done").click();
      await chips(page).getByRole("button", { name: "Buy 1 now" }).click();
      const file = page.getByRole("region", { name: `shop/src/Buy.${ending}` });
      await expect(file.locator(".cm-activeLineGutter")).toHaveText(String(line));
      await expect(file.locator(".cm-line").nth(line - 1)).toContainText(/<button type="button" class(Name)?="buy">/);
    } finally {
      await app.stop();
    }
  });
}

const SHOP = `<body style="margin: 0">
<style>button, h1 { position: absolute; left: 40px; width: 200px; height: 60px; margin: 0 }</style>
<h1 style="top: 20px">Fine teas</h1>
<button
  id="pay"
  style="top: 120px"
>
  <b>Pay "now"</b>
</button>
<button class="far" style="top: 1500px">Far below</button>`;

async function writeShop(rig: Rig) {
  await rig.write(join(rig.project, "site/shop.html"), SHOP);
  await rig.write(join(rig.project, "a.test.js"), 'expect(page).toHave("<h1>Fine teas</h1>");\n');
  await rig.write(join(rig.project, "NOTES.md"), "Fine teas\n");
}

test("several elements are picked from a new picture, and reach the model with their crops", async ({
  page,
  rig,
  serve,
}) => {
  await writeShop(rig);
  const url = await serve((path) => (path === "/" ? SHOP : "Elsewhere"));
  const leaves = browses("open", { url: `${url}other` });
  const session = await watchRun(page, rig, [
    browses("open", { url }),
    browses("screenshot", { full_page: true }),
    leaves,
  ]);
  await button(page, "Pick element").click();
  const at = (x: number, y: number) => positionOf(page, 1280, x, y);
  await elements(page).hover(await at(140, 50));
  await expect(picker(page).getByRole("option")).toHaveText(["h1"]);
  await expectAccessible(page);
  for (const y of [50, 150, 1530]) await elements(page).click(await at(140, y));
  await expect(picker(page).getByRole("listitem")).toContainText(["shop.html:3", "shop.html:4", "shop.html:10"]);
  // A second click takes it back.
  await elements(page).click(await at(140, 50));
  await expect(picker(page).getByRole("option", { selected: true })).toHaveText(["button#pay", "button.far"]);
  await button(page, "Done").click();
  expect((await rig.api("browser.frame", { session })).url, "the agent's own page").toBe(`${url}other`);

  await page.reload();
  await expect(chips(page)).toContainText(["Probably shop.html:4", "Far below"]);
  await expectAccessible(page);
  await send(page, "Swap these");
  await expect(page.getByRole("log")).toContainText("Noted.");
  expect((await promptsSent(rig)).at(-1)).toBe(`Swap these

Picked element on ${url}
- DOM path: button#pay
- Text: "Pay \\"now\\""
- Source: site/shop.html:4 (a guess from a text search)
- Picture: attached image 1

Picked element on ${url}
- DOM path: body > button.far
- Text: "Far below"
- Source: site/shop.html:10 (a guess from a text search)
- Picture: attached image 2`);
  const sizes = (await imagesSent(rig)).map((png) => [png.readUInt32BE(16), png.readUInt32BE(20)]);
  expect(sizes).toEqual([
    [216, 76],
    [216, 68],
  ]);
  await expect(chips(page)).toHaveCount(0);
  const sent = page.getByRole("article").filter({ hasText: "Swap these" });
  await expect(sent.getByRole("listitem")).toContainText(['button#pay Pay "now" Probably shop.html:4', "Far below"]);
  await expect(sent).not.toContainText("DOM path");
});

test("keys pick too, a stale picture says so, and a model without vision gets no crop", async ({
  page,
  rig,
  serve,
}) => {
  const models = join(rig.agent, "models.json");
  await rig.write(models, (await readFile(models, "utf8")).replaceAll(/,\s*"image"/g, ""));
  const url = await serve(() => "<h1>Written nowhere</h1>");
  const session = await watchRun(page, rig, [browses("open", { url }), browses("screenshot")]);
  const pickHeading = async () => {
    await expect(elements(page)).toBeFocused();
    for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  };
  await button(page, "Pick element").click();
  await expect(elements(page)).toBeVisible();
  await rig.api("browser.input", { session, input: { type: "go", url } });
  await pickHeading();
  const alert = picker(page).getByRole("alert");
  await expect(alert).toContainText("The page has changed");
  await alert.getByRole("button", { name: "Take a new picture" }).click();
  await pickHeading();
  await expect(picker(page).getByRole("listitem")).toContainText("Source not found");
  await button(page, "Done").click();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("log")).toContainText("Noted.");
  expect((await promptsSent(rig)).at(-1)).toBe(
    `Picked element on ${url}\n- DOM path: body > h1\n- Text: "Written nowhere"`,
  );
  expect(await imagesSent(rig)).toEqual([]);
});

test("build-time attributes name the source, but never one outside the workspace", async ({ page, rig, serve }) => {
  const file = await rig.write(join(rig.project, "web/src/Page.tsx"), "\n\n<i id='named'>Named</i>\n");
  const outside = await rig.write("elsewhere/Private.tsx", "Outside");
  const html = `
    <i id="one" data-insp-path="src/Page.tsx:12:5:i">One</i>
    <i id="two" data-inspector-relative-path="src\\Page.tsx" data-inspector-line="13" data-inspector-column="4">Two</i>
    <i id="astro" data-astro-source-file="${file}" data-astro-source-loc="14:2"><b id="inner">Inner</b></i>
    <i id="container" data-v-inspector="/app/web/src/Page.tsx:15:1">Container</i>
    <i id="named" data-sentry-source-file="Page.tsx">Named</i>
    <i id="outside" data-insp-path="${outside}:1:1">Outside</i>
    <i id="above" data-insp-path="../elsewhere/Private.tsx:1:1">Outside</i>`;
  const session = await watchRun(page, rig, [browses("open", { url: await serve(() => html) })]);
  const { pick } = await capture(rig, session);
  for (const [label, line] of Object.entries({
    "i#one": 12,
    "i#two": 13,
    "b#inner": 14,
    "i#container": 15,
    "i#named": 3,
  })) {
    expect((await pick(label)).source, label).toEqual({ path: "web/src/Page.tsx", line, by: "attribute" });
  }
  for (const label of ["i#outside", "i#above"]) expect((await pick(label)).source, label).toBeNull();
  await expect(pick("nothing")).rejects.toThrow();
});

test("a search tells texts apart by their numbers, where the source has them", async ({ page, rig, serve }) => {
  const html = "<h2>Step 1</h2>\n<h2>Step 2</h2>\n<p>{count} left</p>";
  await rig.write(join(rig.project, "steps.html"), html);
  const url = await serve(() => html.replace("{count}", "7"));
  const { elements, pickAt } = await capture(rig, await watchRun(page, rig, [browses("open", { url })]));
  const picked = await Promise.all([...elements.keys()].slice(1).map(pickAt));
  expect(picked.map(({ source }) => source?.line)).toEqual([1, 2, 3]);
});

test("what is picked is what shows in front", async ({ page, rig, serve }) => {
  const html = `<style>body { margin: 0 } div, p, ul, li, input { display: block; margin: 0; height: 100px }</style>
    <div id="bar" style="position: fixed; inset: 0 0 auto; z-index: 2"></div>
    <div id="under" style="position: relative"></div>
    <ul style="overflow: hidden"><li>First</li><li id="cut">Cut off</li></ul>
    <div id="host"><template shadowrootmode="open"><p style="margin: 0; height: 100px">Shadow</p></template></div>
    <input type="password" value="hunter2" placeholder="Password">
    <div><p>Twin</p></div><div><p class="md:wide 2x">Twin</p></div>
    <div id="unseen" style="position: fixed; inset: 0; height: auto; opacity: 0"></div>
    <div id="toasts" style="position: fixed; inset: 0; height: auto; pointer-events: none"></div>`;
  const session = await watchRun(page, rig, [browses("open", { url: await serve(() => html) })]);
  const { at, pick, elements } = await capture(rig, session);
  expect([50, 150, 250, 350].map((y) => at(100, y))).toEqual(["div#bar", "li", "p", "input"]);
  expect(elements.map(({ label }) => label)).not.toContain("li#cut");
  expect(await pick("p")).toMatchObject({ domPath: "div#host >>> p", text: "Shadow" });
  expect(await pick("li")).toMatchObject({ domPath: "body > ul > li:nth-of-type(1)" });
  expect((await pick("input")).text).toBe("Password");
});

test.describe("on a phone", () => {
  test.use(phone);

  test("a tap picks", async ({ page, rig, serve }) => {
    await writeShop(rig);
    const url = await serve(() => SHOP);
    await watchRun(page, rig, [browses("open", { url, size: "phone" }), browses("screenshot")]);
    await button(page, "Pick element").tap();
    await elements(page).tap(await positionOf(page, 390, 140, 150));
    await expect(picker(page).getByRole("listitem")).toContainText("shop.html:4");
    await expectLargeTargets(page);
    await button(page, "Done").tap();
    await chips(page).getByRole("button", { name: "shop.html:4" }).tap();
    await expect(page.getByRole("region", { name: "site/shop.html" })).toBeVisible();
  });
});
