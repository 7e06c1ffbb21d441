import Camera from "lucide-solid/icons/camera";
import Paperclip from "lucide-solid/icons/paperclip";
import { t } from "../i18n";
import { closeOverlay, closing } from "../state/overlay";
import { Menu } from "../ui/Menu";
import { chooseFiles } from "./actions";

/** Not every phone's file chooser offers the camera. */
export function AttachMenu() {
  return (
    <Menu
      label={t("action.attach")}
      anchor={document.querySelector("#attach-files + button")}
      onClose={closeOverlay}
      entries={[
        { label: t("action.photo"), icon: Camera, pick: closing(() => chooseFiles("camera")) },
        { label: t("frame.chooseFiles"), icon: Paperclip, pick: closing(() => chooseFiles()) },
      ]}
    />
  );
}
