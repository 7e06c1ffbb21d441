import Folder from "lucide-solid/icons/folder";
import FolderPlus from "lucide-solid/icons/folder-plus";
import { createSignal } from "solid-js";
import { t } from "../../i18n";
import { hostOf } from "../../protocol/hosts";
import { actions, perform } from "../../state/actions";
import { absence } from "../../state/hosts";
import { reopen, workspaceId } from "../../state/navigation";
import { closeOverlay, closing } from "../../state/overlay";
import { homeOf, loadWorkspaces, nameOf, workspaces } from "../../state/workspaces";
import { keyLabel } from "../../ui/keys";
import { Picker, search } from "../../ui/Picker";
import { toastProblem } from "../../ui/toast";

export function WorkspacePicker() {
  const [query, setQuery] = createSignal("");
  loadWorkspaces().catch(toastProblem);
  const known = () =>
    workspaces().map((workspace) => ({
      label: nameOf(workspace),
      detail: workspace.cwd,
      aside: absence(hostOf(workspace.id)),
      icon: Folder,
      current: workspace.id === homeOf(workspaceId()),
      pick: closing(() => reopen(workspace)),
    }));
  const another = {
    label: t("action.folder"),
    aside: keyLabel(actions.folder.keys ?? ""),
    icon: FolderPlus,
    pick: () => perform("folder"),
  };
  return (
    <Picker
      label={t("action.workspace")}
      placeholder={t("workspaces.search")}
      anchor={document.getElementById("workspace-switcher")}
      query={query()}
      onQuery={setQuery}
      choices={[...search(known(), query()), another]}
      onClose={closeOverlay}
    />
  );
}
