import Copy from "lucide-solid/icons/copy";
import Download from "lucide-solid/icons/download";
import FilePlus from "lucide-solid/icons/file-plus";
import FolderPlus from "lucide-solid/icons/folder-plus";
import Pencil from "lucide-solid/icons/pencil";
import Trash from "lucide-solid/icons/trash";
import Upload from "lucide-solid/icons/upload";
import { createSignal } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { Entry } from "../../protocol/generated";
import { downloadFile, uploadFile } from "../../protocol/transfer";
import { setSought } from "../../state/layout";
import { closeOverlay, closing, openOverlay } from "../../state/overlay";
import { dropPane, openFile } from "../../state/panes";
import { changeTab, stripOf } from "../../state/tabs";
import { Ask } from "../../ui/Ask";
import { copyText } from "../../ui/clipboard";
import { focusSoon } from "../../ui/focus";
import { Menu } from "../../ui/Menu";
import { isWithin, joinPath, parentOf } from "../../ui/paths";
import { toast, toastProblem } from "../../ui/toast";
import { isOpen, setOpen } from "./folders";

/** A row of the tree. */
export type Item = Entry & { workspace: string; writable: boolean; root?: boolean };

const [uploading, setUploading] = createSignal<{ name: string; share: number }>();

export { uploading };

const field = { required: true, autocapitalize: "off", autocomplete: "off", spellcheck: false } as const;

const tabsWithin = ({ workspace, path }: Item) => stripOf(workspace).filter((tab) => isWithin(tab.path ?? "", path));

export function create({ workspace, path: folder }: Pick<Item, "workspace" | "path">, kind: "File" | "Folder") {
  async function make(path: string) {
    if (kind === "File") await call("file.write", { workspace, path, text: "" });
    else await call("file.makeFolder", { workspace, path });
    // Nothing behind a dialog can take the focus.
    closeOverlay();
    setOpen(workspace, folder, true);
    if (kind === "File") openFile(workspace, path, 1, true);
    else setSought(path);
  }
  function save(name: string) {
    const path = joinPath(folder, name);
    const editor = `.cm-content[aria-label="${CSS.escape(path)}"][inputmode=text]`;
    return kind === "File" ? focusSoon(editor, make(path)) : make(path);
  }
  openOverlay(() => (
    <Ask
      title={t(`explorer.new${kind}`)}
      label={t("explorer.name")}
      verb={t("explorer.create")}
      value=""
      field={field}
      save={save}
      onClose={closeOverlay}
    />
  ));
}

export function rename(item: Item) {
  const { workspace, path, name } = item;
  async function save(typed: string) {
    if (typed === name) return;
    const to = joinPath(parentOf(path), typed);
    await call("file.rename", { workspace, path, to });
    for (const tab of tabsWithin(item)) changeTab(tab.id, "path", to + tab.path?.slice(path.length));
    if (isOpen(workspace, path)) setOpen(workspace, to, true);
    closeOverlay();
    setSought(to);
  }
  openOverlay(() => (
    <Ask
      title={t("explorer.renameTitle", { name })}
      label={t("explorer.name")}
      verb={t("explorer.rename")}
      value={name}
      selected={item.folder ? undefined : name.replace(/(?!^)\.[^.]*$/, "").length}
      field={field}
      save={save}
      onClose={closeOverlay}
    />
  ));
}

/** A tab with unsaved edits stays, since the trash does not have those. */
export async function remove(item: Item) {
  const { workspace, path, name } = item;
  const { id } = await call("file.delete", { workspace, path });
  for (const tab of tabsWithin(item)) if (!tab.unsaved) dropPane(tab.id);
  const undo = { label: t("history.undo"), run: () => call("file.restore", { workspace, path, id }) };
  toast(t("explorer.deleted", { name }), "info", undo);
}

function upload({ workspace, path }: Item) {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = async () => {
    setOpen(workspace, path, true);
    for (const file of input.files ?? []) {
      const { name } = file;
      const show = (share: number) => setUploading({ name, share });
      await uploadFile(workspace, joinPath(path, name), file, show).catch(toastProblem);
    }
    setUploading();
  };
  input.click();
}

export function openMenu(item: Item, anchor: Element) {
  const adds = item.folder && item.writable;
  const changes = !item.root && item.writable;
  const download = () => downloadFile(item.workspace, item.path);
  openOverlay(() => (
    <Menu
      label={item.name}
      anchor={anchor}
      onClose={closeOverlay}
      entries={[
        adds && { label: t("explorer.newFile"), icon: FilePlus, pick: closing(() => create(item, "File")) },
        adds && { label: t("explorer.newFolder"), icon: FolderPlus, pick: closing(() => create(item, "Folder")) },
        adds && { label: t("explorer.upload"), icon: Upload, pick: closing(() => upload(item)) },
        !item.folder && { label: t("explorer.download"), icon: Download, pick: closing(download) },
        { label: t("explorer.copyPath"), icon: Copy, pick: closing(() => copyText(item.path)) },
        changes && { label: t("explorer.rename"), icon: Pencil, aside: "F2", pick: closing(() => rename(item)) },
        changes && {
          label: t("explorer.delete"),
          icon: Trash,
          danger: true,
          apart: true,
          pick: closing(() => remove(item)),
        },
      ]}
    />
  ));
}
