import Archive from "lucide-solid/icons/archive";
import ArchiveArrowUp from "lucide-solid/icons/archive-arrow-up";
import CirclePause from "lucide-solid/icons/circle-pause";
import CirclePlay from "lucide-solid/icons/circle-play";
import FolderGit from "lucide-solid/icons/folder-git-2";
import FolderMinus from "lucide-solid/icons/folder-minus";
import FolderPlus from "lucide-solid/icons/folder-plus";
import List from "lucide-solid/icons/list";
import Mail from "lucide-solid/icons/mail";
import MailOpen from "lucide-solid/icons/mail-open";
import Pencil from "lucide-solid/icons/pencil";
import Pin from "lucide-solid/icons/pin";
import PinOff from "lucide-solid/icons/pin-off";
import SquarePen from "lucide-solid/icons/square-pen";
import Trash from "lucide-solid/icons/trash";
import Upload from "lucide-solid/icons/upload";
import { t } from "../../i18n";
import { onHost } from "../../protocol/connection";
import type { Marks, SessionSummary, Workspace } from "../../protocol/generated";
import { hostOf } from "../../protocol/hosts";
import { newSession } from "../../state/navigation";
import { closeOverlay, closing, openOverlay } from "../../state/overlay";
import { findWorkspace, folderName, loadWorkspaces } from "../../state/workspaces";
import { type Entry, Menu } from "../../ui/Menu";
import { Import } from "../branches/Import";
import { worktreeEntries } from "../worktrees/entries";
import { startInWorktree } from "../worktrees/start";
import { RemoveWorkspace, RenameSession, RenameWorkspace } from "./dialogs";
import { archive, type Named, remove } from "./manage";
import { mark } from "./marks";
import { setView, type View, view } from "./view";
import "../../i18n/later";

export function manageEntries({ id, title, pinned, archived, unread }: Named & Marks, apart = false): Entry[] {
  const session = { id, title };
  return [
    {
      label: t("history.rename"),
      icon: Pencil,
      apart,
      pick: () => openOverlay(() => <RenameSession session={session} />),
    },
    {
      label: t(pinned ? "history.unpin" : "history.pin"),
      icon: pinned ? PinOff : Pin,
      pick: closing(() => mark(id, { pinned: !pinned })),
    },
    {
      label: t(unread ? "history.markRead" : "history.markUnread"),
      icon: unread ? MailOpen : Mail,
      pick: closing(() => mark(id, { unread: !unread })),
    },
    {
      label: t(archived ? "history.unarchive" : "history.archive"),
      icon: archived ? ArchiveArrowUp : Archive,
      pick: closing(() => archive(session, !archived)),
    },
    { label: t("history.delete"), icon: Trash, danger: true, pick: closing(() => remove(session)) },
  ];
}

export function RowMenu(props: { session: SessionSummary; anchor: Element }) {
  const { title, workspace, cwd } = props.session;
  const adopt = !findWorkspace(workspace) && {
    label: t("history.adopt", { name: folderName(cwd) }),
    icon: FolderPlus,
    apart: true,
    pick: closing(() => onHost(hostOf(workspace))("workspace.open", { path: cwd }).then(loadWorkspaces)),
  };
  return (
    <Menu
      label={title || t("frame.untitled")}
      anchor={props.anchor}
      entries={[...manageEntries(props.session), ...worktreeEntries(workspace), adopt]}
      onClose={closeOverlay}
    />
  );
}

export function WorkspaceMenu(props: { workspace: Workspace; anchor: Element }) {
  const { workspace } = props;
  const entries = [
    { label: t("action.new"), icon: SquarePen, pick: closing(() => newSession(workspace.id)) },
    { label: t("action.worktree"), icon: FolderGit, pick: closing(() => startInWorktree(workspace.id)) },
    {
      label: t("action.import"),
      icon: Upload,
      pick: () => openOverlay(() => <Import workspace={workspace.id} cwd={workspace.cwd} />),
    },
    {
      label: t("history.rename"),
      icon: Pencil,
      apart: true,
      pick: () => openOverlay(() => <RenameWorkspace workspace={workspace} />),
    },
    {
      label: t("history.remove"),
      icon: FolderMinus,
      pick: () => openOverlay(() => <RemoveWorkspace workspace={workspace} />),
    },
  ];
  return <Menu label={workspace.name} anchor={props.anchor} entries={entries} onClose={closeOverlay} />;
}

const icons = { all: List, running: CirclePlay, waiting: CirclePause, unread: Mail, archived: Archive, trashed: Trash };

export function ViewMenu(props: { anchor: Element }) {
  const entries = (Object.keys(icons) as View[]).map((name) => ({
    label: t(`history.view.${name}`),
    icon: icons[name],
    checked: name === view(),
    apart: name === "archived",
    pick: closing(() => setView(name)),
  }));
  return <Menu label={t("history.filter")} anchor={props.anchor} entries={entries} onClose={closeOverlay} />;
}
