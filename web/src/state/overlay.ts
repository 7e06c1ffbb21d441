import { createSignal, type JSX } from "solid-js";
import { t } from "../i18n";
import { leave } from "../ui/Dialog";
import { holdKeys } from "../ui/focus";
import { toast, toastProblem } from "../ui/toast";

/** The one dialog that is open. */
const [overlay, setOverlay] = createSignal<() => JSX.Element>();

export { overlay };

export function openOverlay(view: () => JSX.Element) {
  leave(() => setOverlay(() => view), "all");
}

/** Runs something of a module that is downloaded on first use, which can fail. */
export function whenLoaded<Module>(module: Promise<Module>, act: (module: Module) => unknown) {
  const keys = holdKeys();
  return module.then(
    (loaded) => {
      try {
        return act(loaded);
      } finally {
        keys.deliver();
      }
    },
    () => {
      keys.drop();
      toast(t("frame.viewFailed"), "error");
    },
  );
}

/** Opens a dialog from such a module. */
export function openLoaded<Module>(module: Promise<Module>, view: (module: Module) => JSX.Element) {
  void whenLoaded(module, (loaded) => openOverlay(() => view(loaded)));
}

export function closeOverlay() {
  setOverlay();
}

/** What choosing a row does: close the dialog, act, and show a failure. */
export const closing = (act: () => unknown) => () => {
  closeOverlay();
  Promise.resolve(act()).catch(toastProblem);
};
