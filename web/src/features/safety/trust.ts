import { setDrawerOpen } from "../../state/layout";
import { workspace } from "../../state/navigation";
import { stored } from "../../ui/stored";

/** By workspace, the version of the claims that the user has put off. */
const [putOff, update] = stored<Record<string, string | undefined>>("putOff", {});

/** The workspace, while it has claims to ask about. */
export function asking() {
  const shown = workspace();
  return shown && !shown.trusted && putOff()[shown.id] !== shown.version ? shown : undefined;
}

export function askLater() {
  const shown = workspace();
  if (shown) update((all) => ({ ...all, [shown.id]: shown.version }));
}

export function askAgain() {
  const shown = workspace();
  if (shown) update((all) => ({ ...all, [shown.id]: undefined }));
  setDrawerOpen(false);
}
