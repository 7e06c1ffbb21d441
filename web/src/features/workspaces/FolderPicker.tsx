import Clock from "lucide-solid/icons/clock";
import CornerLeftUp from "lucide-solid/icons/corner-left-up";
import FileBraces from "lucide-solid/icons/file-braces";
import FilePlus from "lucide-solid/icons/file-plus";
import Folder from "lucide-solid/icons/folder";
import FolderDown from "lucide-solid/icons/folder-down";
import FolderGit from "lucide-solid/icons/folder-git-2";
import FolderOpen from "lucide-solid/icons/folder-open";
import { batch, createEffect, createMemo, createResource, createSignal, on, Show } from "solid-js";
import { t } from "../../i18n";
import { onHost } from "../../protocol/connection";
import { hostOf } from "../../protocol/hosts";
import { explain } from "../../protocol/problem";
import { absence, isUp, shownHost } from "../../state/hosts";
import { openFolder, workspaceId } from "../../state/navigation";
import { closeOverlay } from "../../state/overlay";
import { folderName, workspaces } from "../../state/workspaces";
import { Ask } from "../../ui/Ask";
import { Button } from "../../ui/Button";
import type { Choice } from "../../ui/Listbox";
import { Picker } from "../../ui/Picker";
import { Clone } from "../hosts/Clone";
import { HostMenu } from "../hosts/HostMenu";
import "../../i18n/later";

/** What the folder is for, if not to be opened as a workspace. */
type Purpose = { label: string; hint: string; take: (path: string) => Promise<void> };

const MAX_RECENT = 5;

function NewWorkspace(props: { host: string; path: string }) {
  async function create(name: string) {
    const { file, cwd } = await onHost(props.host)("workspace.create", { path: props.path, name });
    await openFolder(file ?? cwd, props.host);
  }
  return (
    <Ask
      title={t("workspaces.new")}
      text={t("workspaces.newHint", props)}
      label={t("workspaces.name")}
      value={folderName(props.path)}
      field={{ required: true }}
      verb={t("workspaces.create")}
      save={create}
      onClose={closeOverlay}
    />
  );
}

/** What is to be made in a folder. */
type Making = { what: "file" | "clone"; host: string; path: string };

type Props = {
  /** Where it starts. With a purpose, it stays there. */
  host?: string;
  purpose?: Purpose;
};

/** The field holds a path: up to its last slash names the folder to list, and the rest filters that list. */
function Browser(props: Props & { onMake: (making: Making) => void }) {
  // A host that is away is not woken, or waited for, unless it is chosen.
  const [host, setHost] = createSignal(props.host ?? (isUp(shownHost()) ? shownHost() : ""));
  const [path, setPath] = createSignal("~/");
  const [refusal, setRefusal] = createSignal<string>();
  const parent = createMemo(() => path().slice(0, path().lastIndexOf("/") + 1));
  const rest = () => path().slice(parent().length);
  const [listing, { refetch }] = createResource(
    () => ({ host: host(), path: parent() || "~/" }),
    ({ host, path }) => onHost(host)("folder.list", { path }),
  );
  createEffect(
    on(
      createMemo(() => isUp(host())),
      (up) => up && listing.error && refetch(),
      { defer: true },
    ),
  );
  const listed = () => (listing.state === "ready" ? listing() : undefined);

  function type(text: string) {
    setRefusal();
    // A whole path typed or pasted after the starting one replaces it.
    setPath(text.replace(/^~\/(?=\/|~\/)/, ""));
  }
  const enter = (folder: string) => type(folder.endsWith("/") ? folder : `${folder}/`);

  function changeHost(name: string) {
    batch(() => {
      setHost(name);
      type("~/");
    });
    document.querySelector<HTMLElement>(".picker-search input")?.focus();
  }

  const take = props.purpose?.take ?? ((path: string) => openFolder(path, host()));
  const openAt = (path: string) => take(path).catch((problem) => setRefusal(explain(problem)));
  const open = () => openAt(parent() ? path() : `~/${path()}`);

  const recent = () =>
    (props.purpose || path() !== "~/" ? [] : workspaces())
      .filter(({ id }) => id !== workspaceId() && hostOf(id) === host())
      .slice(0, MAX_RECENT)
      .map(({ name, cwd, file }) => ({
        label: name,
        detail: cwd,
        group: t("workspaces.recent"),
        icon: Clock,
        pick: () => openAt(file ?? cwd),
      }));
  const group = () => (recent().length > 0 ? t("workspaces.home") : undefined);

  const files = () =>
    (props.purpose ? [] : (listed()?.workspaceFiles ?? []))
      .filter((file) => folderName(file).toLowerCase().includes(rest().toLowerCase()))
      .map((file) => ({
        label: folderName(file),
        aside: t("workspaces.file"),
        group: group(),
        icon: FileBraces,
        pick: () => openAt(file),
      }));

  const subfolders = createMemo(() => {
    const typed = rest().toLowerCase();
    const place = (name: string) => name.toLowerCase().indexOf(typed);
    return (listed()?.folders ?? [])
      .filter(({ name }) => place(name) >= 0 && (!name.startsWith(".") || typed.startsWith(".")))
      .sort((a, b) => place(a.name) - place(b.name))
      .slice(0, 500)
      .map((folder) => ({
        label: folder.name,
        aside: folder.repository ? t("workspaces.repository") : undefined,
        group: group(),
        icon: folder.repository ? FolderGit : Folder,
        pick: () => enter(folder.path),
      }));
  });

  const make = (what: Making["what"], path: string) => props.onMake({ what, host: host(), path });

  function choices(): Choice[] {
    const here = listed();
    const within = rest() ? [...subfolders(), ...files()] : [...files(), ...subfolders()];
    // Enter opens what was typed, unless that is only the start of a name.
    if (rest() && within.length > 0 && !within.some(({ label }) => label === rest())) return within;
    const name = rest() || folderName(here?.path ?? path());
    const up = !rest() && here?.parent;
    return [
      {
        label: t("workspaces.openThis", { name }),
        icon: name.endsWith(".workspace.json") ? FileBraces : FolderOpen,
        pick: open,
      },
      ...(up ? [{ label: t("workspaces.up"), icon: CornerLeftUp, pick: () => enter(up) }] : []),
      ...(here && !rest() && !props.purpose
        ? [
            { label: t("workspaces.new"), icon: FilePlus, pick: () => make("file", here.path) },
            { label: t("hosts.clone"), icon: FolderDown, pick: () => make("clone", here.path) },
          ]
        : []),
      ...recent(),
      ...within,
    ];
  }

  function complete(event: KeyboardEvent, active: Choice | undefined) {
    const folder = subfolders().find((one) => one === active) ?? (rest() ? subfolders()[0] : undefined);
    if (event.key !== "Tab" || event.shiftKey || !folder) return;
    event.preventDefault();
    folder.pick();
  }

  return (
    <Picker
      label={props.purpose?.label ?? t("workspaces.folder")}
      placeholder={t("workspaces.path")}
      lead={<Folder />}
      trail={!props.purpose && <HostMenu value={host()} onChange={changeHost} />}
      query={path()}
      onQuery={type}
      choices={choices()}
      status={refusal() ?? (listing.loading ? absence(host()) : listing.error && explain(listing.error))}
      onKeyDown={complete}
      onClose={closeOverlay}
      footer={
        <>
          {props.purpose?.hint ?? t("workspaces.keys")}
          <Button variant="primary" onClick={open}>
            {t("workspaces.open")}
          </Button>
        </>
      }
    />
  );
}

export function FolderPicker(props: Props) {
  const [making, setMaking] = createSignal<Making>();
  return (
    <Show when={making()} keyed fallback={<Browser {...props} onMake={setMaking} />}>
      {({ what, ...place }) => (what === "file" ? <NewWorkspace {...place} /> : <Clone {...place} />)}
    </Show>
  );
}
