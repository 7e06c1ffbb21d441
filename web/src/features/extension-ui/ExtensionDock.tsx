import { lazy, Show } from "solid-js";
import type { Chat } from "../../state/session/chat";
import { Lazy } from "../../ui/Lazy";

const Dock = lazy(() => import("./Dock"));

/** Downloads nothing until an extension draws something. */
export function ExtensionDock(props: { chat: Chat; below?: boolean }) {
  function drawn() {
    const view = props.chat.session()?.view;
    const ui = view?.extensionUi;
    return ui && (ui.composer || ui.statuses.length + ui.widgets.length + ui.unshown.length > 0) && view;
  }
  return (
    <Show when={drawn()} keyed>
      {(view) => (
        <Lazy>
          <Dock view={view} below={props.below} />
        </Lazy>
      )}
    </Show>
  );
}
