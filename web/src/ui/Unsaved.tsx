import { createSignal, onCleanup, Show, useContext } from "solid-js";
import { Portal } from "solid-js/web";
import { t } from "../i18n";
import { Confirm } from "./Ask";
import { BeforeClose } from "./Form";

/** While this is in a form, closing the form asks first. */
export function Unsaved() {
  const setQuestion = useContext(BeforeClose);
  const [asked, setAsked] = createSignal<{ close: () => void }>();
  setQuestion?.((close) => setAsked({ close }));
  onCleanup(() => setQuestion?.(undefined));
  return (
    <Show when={asked()} keyed>
      {({ close }) => (
        <Portal>
          <Confirm
            title={t("editor.discardTitle")}
            text={t("workspaces.discardText")}
            verb={t("workspaces.discard")}
            act={async () => close()}
            onClose={() => setAsked()}
          />
        </Portal>
      )}
    </Show>
  );
}
