import { keepUnsaved } from "../features/editor/unsaved";
import { t } from "../i18n";
import { call } from "../protocol/connection";
import { asProblem } from "../protocol/problem";
import { closeOverlay, openOverlay } from "../state/overlay";
import { dropPane } from "../state/panes";
import type { Tab } from "../state/tabs";
import { Confirm } from "../ui/Ask";
import { toastProblem } from "../ui/toast";

/** Closing a terminal's tab ends its shell, so that asks unless the shell is known to be over. */
async function closeTerminal(id: string) {
  const end = () => call("terminal.close", { id }).then(() => dropPane(id));
  try {
    if ((await call("terminal.read", { id })).exitCode !== null) return await end();
  } catch (problem) {
    return asProblem(problem).code === "notFound" ? dropPane(id) : toastProblem(problem);
  }
  openOverlay(() => (
    <Confirm
      title={t("terminal.closeTitle")}
      text={t("terminal.closeText")}
      verb={t("terminal.close")}
      act={end}
      onClose={closeOverlay}
    />
  ));
}

export function closePane({ id, kind, path = "", unsaved }: Tab) {
  async function discard() {
    dropPane(id);
    keepUnsaved(id, undefined);
  }
  if (kind === "terminal") return closeTerminal(id);
  if (!unsaved) return discard();
  openOverlay(() => (
    <Confirm
      title={t("editor.discardTitle")}
      text={t("editor.discardText", { path })}
      verb={t("editor.discard")}
      act={discard}
      onClose={closeOverlay}
    />
  ));
}
