import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import { hostOf } from "../../protocol/hosts";
import { closeOverlay } from "../../state/overlay";
import type { SessionStore } from "../../state/session/store";
import { FolderPicker } from "../workspaces/FolderPicker";

export function Relocate(props: { session: SessionStore }) {
  const { view, catchUp } = props.session;
  async function take(path: string) {
    await call("session.relocate", { session: view.id, path });
    await catchUp();
    closeOverlay();
  }
  return (
    <FolderPicker
      host={hostOf(view.id)}
      purpose={{ label: t("recovery.folder"), hint: t("recovery.folderKeys"), take }}
    />
  );
}
