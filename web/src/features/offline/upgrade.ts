// Moves the page to the version that the hub serves. That needs no service worker, so it works on plain HTTP too.
import { createSignal } from "solid-js";
import { onOpen } from "../../protocol/connection";
import { chat } from "../../state/navigation";
import { topDialog } from "../../ui/Dialog";
import { basePath } from "../../ui/stored";

const QUIET_MS = 2000;
const TRIED = `piazza${basePath}movedTo`;

const versionOf = (page: Document) => page.querySelector<HTMLMetaElement>("meta[name=version]")?.content;
const own = versionOf(document);

/** The version that is waiting for a moment at which nothing would be lost. */
const [newVersion, setNewVersion] = createSignal<string>();

export { newVersion };

let lastInput = 0;
/** The composer and the editor keep their text over a reload. These may not. */
let typedIn: (HTMLInputElement | HTMLTextAreaElement)[] = [];

function noteInput({ target, type }: Event) {
  lastInput = Date.now();
  const isField =
    target instanceof HTMLTextAreaElement || (target instanceof HTMLInputElement && target.type === "text");
  if (type !== "input" || !isField || target.matches("#message, .xterm *")) return;
  typedIn = [...typedIn.filter((field) => field.isConnected && field !== target), target];
}

const isBusy = () =>
  Date.now() - lastInput < QUIET_MS ||
  topDialog() ||
  chat()?.draft().uploads().length ||
  typedIn.some((field) => field.isConnected && field.value);

export async function moveOn() {
  sessionStorage.setItem(TRIED, newVersion() ?? "");
  // On a slow link the service worker would answer with this version again.
  await globalThis.caches?.delete(`${document.baseURI} ${own}`).catch(() => {});
  location.reload();
}

function moveWhenFree() {
  // A cache on the way may hand out the old page again, and then it is left to the user.
  if (!newVersion() || sessionStorage.getItem(TRIED) === newVersion()) return;
  if (isBusy()) setTimeout(moveWhenFree, 500);
  else void moveOn();
}

async function check() {
  const response = await fetch(basePath, { cache: "no-store" });
  const served = versionOf(new DOMParser().parseFromString(await response.text(), "text/html"));
  if (served === own) sessionStorage.removeItem(TRIED);
  if (!served || served === newVersion()) return;
  setNewVersion(served === own ? undefined : served);
  moveWhenFree();
}

/** An upgrade restarts the hub, so a new connection is the time to look. */
export function watchVersion() {
  if (!own) return;
  for (const type of ["input", "keydown", "pointerdown"]) addEventListener(type, noteInput, { capture: true });
  // If this fails the connection is gone, and the next one looks.
  onOpen(() => check().catch(() => {}));
}
