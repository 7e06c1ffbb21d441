import CopyX from "lucide-solid/icons/copy-x";
import Undo from "lucide-solid/icons/undo-2";
import X from "lucide-solid/icons/x";
import { t } from "../i18n";
import { canPerform, perform } from "../state/actions";
import { closeOverlay, closing } from "../state/overlay";
import { Menu } from "../ui/Menu";
import { close, closeOthers } from "./later";

export function TabMenu(props: { id: string; anchor: Element }) {
  const { id } = props;
  const entries = [
    { label: t("action.close"), icon: X, pick: closing(() => close(id)) },
    canPerform("closeOthers") && { label: t("action.closeOthers"), icon: CopyX, pick: closing(() => closeOthers(id)) },
    canPerform("reopen") && { label: t("action.reopen"), icon: Undo, pick: closing(() => perform("reopen")) },
  ];
  return <Menu label={props.anchor.textContent} anchor={props.anchor} entries={entries} onClose={closeOverlay} />;
}
