import { createSignal, onCleanup, Show, useContext } from "solid-js";
import { Portal } from "solid-js/web";
import { t } from "../i18n";
import { Confirm } from "./Ask";
import { BeforeLeaving } from "./Dialog";

/** While this is in a dialog, leaving what the dialog shows asks first. */
export function Unsaved() {
  const setQuestion = useContext(BeforeLeaving);
  const [asked, setAsked] = createSignal<{ close: () => void }>();
  setQuestion?.((close) => setAsked({ close }));
  onCleanup(() => setQuestion?.());
  return (
    <Show when={asked()} keyed>
      {({ close }) => (
        <Portal>
          <Confirm
            title={t("unsaved.title")}
            text={t("unsaved.text")}
            verb={t("unsaved.discard")}
            act={async () => close()}
            onClose={() => setAsked()}
          />
        </Portal>
      )}
    </Show>
  );
}
