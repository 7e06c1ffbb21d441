import { t } from "../../i18n";
import { call, onHost } from "../../protocol/connection";
import type { Workspace } from "../../protocol/generated";
import { hub } from "../../state/hub";
import { leaveWorkspace } from "../../state/navigation";
import { closeOverlay } from "../../state/overlay";
import { learnWorkspace, loadWorkspaces } from "../../state/workspaces";
import { Ask, Confirm } from "../../ui/Ask";
import type { Named } from "./manage";
import "../../i18n/later";

export function RenameSession(props: { session: Named }) {
  return (
    <Ask
      title={t("action.rename")}
      label={t("history.sessionName")}
      value={props.session.title}
      field={{ required: true }}
      save={(title) => call("session.rename", { session: props.session.id, title })}
      onClose={closeOverlay}
    />
  );
}

export function RenameWorkspace(props: { workspace: Workspace }) {
  return (
    <Ask
      title={t("action.renameWorkspace")}
      text={t("history.renameHint")}
      label={t("history.workspaceName")}
      value={props.workspace.name}
      save={(name) => call("workspace.rename", { workspace: props.workspace.id, name }).then(learnWorkspace)}
      onClose={closeOverlay}
    />
  );
}

export function RemoveWorkspace(props: { workspace: Workspace }) {
  const { id, name, cwd } = props.workspace;
  async function remove() {
    await call("workspace.remove", { workspace: id });
    await loadWorkspaces();
  }
  return (
    <Confirm
      title={t("history.removeAsk", { name })}
      text={t("history.removeHint", { cwd })}
      verb={t("history.remove")}
      act={() => remove().then(() => leaveWorkspace(id))}
      onClose={closeOverlay}
    />
  );
}

export function EmptyTrash(props: { count: number }) {
  // The trash of a host that is away is not in the list, and so it stays.
  const hosts = ["", ...hub.hosts.filter(({ state }) => state === "connected").map(({ name }) => name)];
  return (
    <Confirm
      title={t("history.emptyAsk")}
      text={t(props.count === 1 ? "history.emptyHint.one" : "history.emptyHint.many", props)}
      verb={t("history.emptyForGood")}
      act={() => Promise.all(hosts.map((host) => onHost(host)("trash.empty", {})))}
      onClose={closeOverlay}
    />
  );
}
