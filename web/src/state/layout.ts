import { createSignal } from "solid-js";
import { narrow } from "../ui/media";
import { stored } from "../ui/stored";

const [sidebarShown, updateSidebar] = stored("sidebar", true);
const [drawerOpen, setDrawerOpen] = createSignal(false);

/** `search` is a view of the files. */
export type Part = "sessions" | "files" | "search" | "comments";
const [sidebarPart, updatePart] = stored<Part>("sidebarPart", "sessions");
/** The path whose row in the explorer is to get the focus, once it is there. */
const [sought, setSought] = createSignal<string>();

export { drawerOpen, setDrawerOpen, setSought, sidebarPart, sidebarShown, sought };

export function showSidebar(part: Part = "sessions") {
  updatePart(() => part);
  if (narrow()) setDrawerOpen(true);
  else updateSidebar(() => true);
}

export function toggleSidebar() {
  if (narrow()) setDrawerOpen((open) => !open);
  else updateSidebar((shown) => !shown);
}

// Safari lays its keyboard over the page, where other browsers make the page shorter.
const viewport = visualViewport;
function fitAboveKeyboard() {
  if (!viewport) return;
  const covered = viewport.scale > 1 ? 0 : Math.max(0, document.documentElement.clientHeight - viewport.height);
  document.documentElement.style.setProperty("--keyboard", `${covered}px`);
  // It also pushes the page up to show the field, which would take the tabs out of sight.
  if (covered > 0 && viewport.pageTop > 0 && document.querySelector(".frame")) scrollTo(0, 0);
}
for (const type of ["resize", "scroll"]) viewport?.addEventListener(type, fitAboveKeyboard);
