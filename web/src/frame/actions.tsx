// Everything that the user can do, once: the palette, the shortcuts and the slash menu all read this table.

import { lazy } from "solid-js";
import { openBrowser } from "../features/browser/open";
import { stop } from "../features/composer/outbox";
import { mark } from "../features/history/marks";
import { setView } from "../features/history/view";
import { cycleModel, cycleThinking, setModelByName } from "../features/models/choose";
import { setPreset } from "../features/safety/preset";
import { askAgain } from "../features/safety/trust";
import type { Section } from "../features/settings/Settings";
import { toggleDictation } from "../features/voice/dictation";
import { isSaying, readAloud, silence } from "../features/voice/speech";
import { whyHidden } from "../features/voice/support";
import { t } from "../i18n";
import { call } from "../protocol/connection";
import type { Answer, Workspace, Worktree } from "../protocol/generated";
import { provideActions } from "../state/actions";
import { switchTheme } from "../state/appearance";
import { openChanges } from "../state/changes";
import { setSought, showSidebar, toggleSidebar } from "../state/layout";
import { chat, home, newSession, sessionId, workspace, workspaceId } from "../state/navigation";
import { closeOverlay, openOverlay, whenLoaded } from "../state/overlay";
import { type FileCommand, fileCommands, showChat, toggleSplit } from "../state/panes";
import { type Chat, canSkip, isBusy } from "../state/session/chat";
import type { SessionStore } from "../state/session/store";
import { newTerminal, pane, reopenTab, shiftTab, stepTab } from "../state/strip";
import { lastClosed, stripOf } from "../state/tabs";
import { worktreeOf } from "../state/workspaces";
import { copyText } from "../ui/clipboard";
import { focusSoon } from "../ui/focus";
import { Lazy } from "../ui/Lazy";
import { narrow, touch } from "../ui/media";
import { toast, toastProblem } from "../ui/toast";
import { close, closeOthers, FindBar, lazily, openView } from "./later";

const Inbox = lazy(() => import("../features/inbox/Inbox"));

/** An action on the chat that shows. */
function inChat(run: (chat: Chat, argument: string) => unknown) {
  return {
    enabled: () => Boolean(chat() && !chat()?.failure()),
    run: (argument = "") => {
      const shown = chat();
      return shown && run(shown, argument);
    },
  };
}

/** An action on the session that shows, once that has a message. */
function inSession(run: (session: SessionStore, argument: string) => unknown) {
  const used = () => Boolean(view()?.title || view()?.items.length);
  return {
    enabled: used,
    run: (argument = "") => {
      const session = chat()?.session();
      return session && used() ? run(session, argument) : toast(t("frame.noMessage"));
    },
  };
}

/** An action on whatever `find` gives, while that is something. */
function inOne<T>(find: () => T | undefined | null, run: (found: T) => unknown) {
  return {
    enabled: () => Boolean(find()),
    run: () => {
      const found = find();
      return found && run(found);
    },
  };
}

const worktree = () => worktreeOf(workspaceId());
const inWorkspace = (run: (workspace: Workspace) => unknown) => inOne(workspace, run);
const inHome = (run: (workspace: Workspace) => unknown) => inOne(home, run);
const inWorktree = (run: (worktree: Worktree) => unknown) => inOne(worktree, run);

/** An action on the file that shows. */
const inFile = (name: FileCommand) => ({
  enabled: () => Boolean(fileCommands()[name]),
  run: () => fileCommands()[name]?.(),
});

/** An action on the transcript, which a file may be covering. */
const inTranscript = (run: (session: SessionStore, argument: string) => unknown) =>
  inSession((session, argument) => {
    showChat();
    run(session, argument);
  });

export function chooseFiles(from?: "camera") {
  showChat();
  const input = document.getElementById("attach-files");
  input?.setAttribute("accept", from ? "image/*" : "");
  if (from) input?.setAttribute("capture", "environment");
  else input?.removeAttribute("capture");
  input?.click();
}

const attach = () => (touch() ? openView((views) => <views.AttachMenu />) : chooseFiles());

function showFiles() {
  showSidebar("files");
  setSought(pane()?.path);
  return focusSoon(".explorer-row[tabindex='0']");
}

function searchFiles() {
  showSidebar("search");
  return focusSoon(".explorer [role=combobox]");
}

function commit({ id }: Workspace) {
  openChanges(id, { type: "working" });
  return touch() || focusSoon(".commit textarea");
}

const lastAnswer = () => view()?.items.findLast(({ kind }) => kind === "assistant");

async function copyAnswer(chat: Chat) {
  const item = lastAnswer();
  if (!item) return toast(t("frame.nothingToCopy"));
  const whole = item.truncated ? await call("item.read", { session: await chat.id, item: item.id }) : item;
  await copyText(whole.text);
  toast(t("frame.copied"));
}

function rewindLast(session: SessionStore) {
  const item = session.view.items.findLast(({ kind }) => kind === "user");
  if (item) return lazily((views) => views.withdraw(session, item.id).catch(toastProblem));
  openView((views) => <views.Tree session={session} />);
}

function dictate(chat: Chat) {
  showChat();
  return toggleDictation(chat);
}

const view = () => chat()?.session()?.view;

/** Answers the oldest approval. */
function answering(answer: Answer) {
  return {
    ...inChat(async (chat) => {
      const approval = chat.session()?.view.approvals[0]?.id;
      return approval && call("approval.answer", { session: await chat.id, approval, answer });
    }),
    enabled: () => Boolean(view()?.approvals.length),
  };
}

const resolvingHeld = (method: "session.retry" | "session.skip") =>
  inChat(async (chat) => call(method, { session: await chat.id }));

const openSettings = (section: Section) => openView((views) => <views.Settings section={section} />);

const openProviders = (query = "") => openView((views) => <views.ProviderDialog query={query} />);

provideActions({
  new: { keys: "Mod+Shift+O", commands: ["new"], run: () => newSession() },
  worktree: {
    commands: ["worktree"],
    ...inHome(({ id }) => lazily((views) => views.startInWorktree(id).catch(toastProblem))),
  },
  compare: {
    commands: ["compare"],
    ...inOne(
      () => home() && chat(),
      (chat) => openView((views) => <views.StartCompare workspace={home()?.id ?? ""} chat={chat} />),
    ),
  },
  comparison: inOne(
    () => worktree()?.group,
    (group) => openView((views) => <views.Compare group={group} />),
  ),
  mergeWorktree: inWorktree((one) => openView((views) => <views.Merge worktree={one} onClose={closeOverlay} />)),
  discardWorktree: inWorktree((one) => openView((views) => <views.Discard worktrees={[one]} onClose={closeOverlay} />)),
  inbox: {
    keys: "Alt+I",
    commands: ["inbox"],
    run: () =>
      openOverlay(() => (
        <Lazy>
          <Inbox />
        </Lazy>
      )),
  },
  goTo: { keys: "Mod+P", run: () => openView((views) => <views.Palette scope="places" />) },
  resume: {
    commands: ["resume", "search"],
    run: (query = "") => openView((views) => <views.Palette scope="sessions" query={query} />),
  },
  stop: { ...inChat(async (chat) => stop(await chat.id)), keys: "Escape", enabled: () => isBusy(chat()) },
  allowOnce: { keys: "Alt+Shift+Y", ...answering("once") },
  allowSession: answering("session"),
  allowAlways: { ...answering("always"), enabled: () => Boolean(view()?.approvals[0]?.rules.length) },
  deny: { keys: "Alt+Shift+N", ...answering("deny") },
  retry: { ...resolvingHeld("session.retry"), enabled: () => view()?.state === "held" },
  retryWith: {
    ...inChat((chat) => openView((views) => <views.ModelPicker chat={chat} query="" retry />)),
    enabled: () => view()?.state === "held",
  },
  sendAnyway: { ...resolvingHeld("session.skip"), enabled: () => view()?.activity?.type === "elsewhere" },
  skip: { ...resolvingHeld("session.skip"), enabled: () => canSkip(view()) },
  model: {
    keys: "Alt+M",
    commands: ["model"],
    ...inChat(async (chat, name) => {
      if (name && (await setModelByName(chat, name))) return;
      openView((views) => <views.ModelPicker chat={chat} query={name} />);
    }),
  },
  login: { commands: ["login"], run: openProviders },
  logout: { commands: ["logout"], run: openProviders },
  nextModel: { keys: "Alt+P", ...inChat((chat) => cycleModel(chat, 1)) },
  previousModel: { keys: "Alt+Shift+P", ...inChat((chat) => cycleModel(chat, -1)) },
  thinking: {
    commands: ["thinking"],
    ...inChat(async (chat, thinking) =>
      thinking
        ? call("session.setModel", { session: await chat.id, thinking })
        : openView((views) => <views.ThinkingPicker chat={chat} />),
    ),
  },
  nextThinking: { keys: "Alt+T", ...inChat(cycleThinking) },
  preset: {
    keys: "Alt+A",
    commands: ["permissions"],
    ...inChat((chat) => openView((views) => <views.PresetPicker chat={chat} />)),
  },
  readOnly: inChat((chat) => setPreset(chat, "readOnly")),
  workspaceWrite: inChat((chat) => setPreset(chat, "workspaceWrite")),
  fullAccess: inChat((chat) => setPreset(chat, "fullAccess")),
  tools: { commands: ["tools"], ...inChat((chat) => openView((views) => <views.Tools chat={chat} />)) },
  attach: { keys: "Mod+U", ...inChat(attach) },
  photo: { ...inChat(() => chooseFiles("camera")), enabled: () => touch() && Boolean(chat()) },
  dictate: { keys: "Alt+V", ...inOne(() => (whyHidden("input") ? undefined : chat()), dictate) },
  readAloud: inOne(
    () => (whyHidden("output") ? undefined : lastAnswer()),
    ({ text }) => readAloud(text),
  ),
  silence: { enabled: () => isSaying(), run: silence },
  compact: {
    commands: ["compact"],
    ...inChat(async (chat, text) =>
      call("session.compact", { session: await chat.id, instructions: text || undefined }),
    ),
  },
  rename: {
    commands: ["name"],
    ...inChat(async (chat, title) => {
      const id = await chat.id;
      if (title) return call("session.rename", { session: id, title });
      openView((views) => <views.RenameSession session={{ id, title: view()?.title ?? "" }} />);
    }),
  },
  find: {
    keys: "Mod+F",
    commands: ["find"],
    ...inTranscript(({ reader }, query) => whenLoaded(FindBar.preload(), () => reader.setFinding({ query }))),
  },
  first: { keys: "Alt+Shift+Home", ...inTranscript(({ reader }) => reader.go({ item: "start" })) },
  last: { keys: "Alt+Shift+End", ...inTranscript(({ reader }) => reader.go()) },
  tree: {
    keys: "Alt+G",
    commands: ["tree"],
    ...inSession((session) => openView((views) => <views.Tree session={session} />)),
  },
  rewind: { commands: ["rewind"], ...inTranscript(rewindLast) },
  fork: {
    commands: ["fork"],
    ...inSession((session) => openView((views) => <views.Tree session={session} fork />)),
  },
  clone: { commands: ["clone"], ...inSession(({ view }) => lazily((views) => views.fork(view.id))) },
  export: {
    commands: ["export"],
    ...inSession(({ view }, format) => openView((views) => <views.Export session={view.id} format={format} />)),
  },
  import: {
    commands: ["import"],
    enabled: () => Boolean(workspaceId()),
    run: () => openView((views) => <views.Import workspace={workspaceId() ?? ""} cwd={view()?.cwd ?? ""} />),
  },
  pin: { commands: ["pin"], ...inSession(({ view }) => mark(view.id, { pinned: !view.marks.pinned })) },
  unread: inSession(({ view }) => mark(view.id, { unread: true })),
  archive: {
    commands: ["archive"],
    ...inSession(({ view }) => lazily((views) => views.archive(view, !view.marks.archived))),
  },
  delete: inSession(({ view }) => lazily((views) => views.remove(view))),
  relocate: {
    ...inSession((session) => openView((views) => <views.Relocate session={session} />)),
    enabled: () => Boolean(view()?.folderGone),
  },
  timeline: {
    commands: ["timeline"],
    ...inSession((session) => openView((views) => <views.Timeline session={session} />)),
  },
  limit: {
    commands: ["limit"],
    ...inChat((chat, dollars) =>
      dollars ? lazily((views) => views.setLimit(chat, dollars)) : openView((views) => <views.Limit chat={chat} />),
    ),
  },
  charts: { commands: ["usage"], run: () => openView((views) => <views.Usage />) },
  showAll: { run: () => setView("all") },
  showRunning: { run: () => setView("running") },
  showWaiting: { run: () => setView("waiting") },
  showUnread: { run: () => setView("unread") },
  showArchived: { run: () => setView("archived") },
  showTrashed: { run: () => setView("trashed") },
  copy: { commands: ["copy"], ...inChat(copyAnswer) },
  usage: { commands: ["session"], ...inChat((chat) => openView((views) => <views.UsageView chat={chat} />)) },
  reload: { commands: ["reload"], ...inChat((chat) => chat.options.reload().then(() => toast(t("frame.reloaded")))) },
  close: { keys: "Alt+W", commands: ["close", "quit"], run: () => close() },
  closeOthers: { enabled: () => stripOf(workspaceId()).length > 1, run: () => closeOthers(sessionId(), pane()?.id) },
  reopen: { keys: "Alt+Shift+W", ...inOne(() => lastClosed(workspaceId()), reopenTab) },
  nextTab: { keys: "Alt+]", run: () => stepTab(1) },
  previousTab: { keys: "Alt+[", run: () => stepTab(-1) },
  moveTabLeft: { keys: "Alt+Shift+PageUp", run: () => shiftTab(-1) },
  moveTabRight: { keys: "Alt+Shift+PageDown", run: () => shiftTab(1) },
  split: { keys: "Alt+\\", enabled: () => Boolean(pane()) && !narrow(), run: toggleSplit },
  files: { keys: "Mod+Shift+E", ...inWorkspace(showFiles) },
  searchFiles: { keys: "Mod+Shift+F", ...inWorkspace(searchFiles) },
  changes: { keys: "Mod+Shift+G", commands: ["changes"], ...inWorkspace(({ id }) => openChanges(id)) },
  commit: inWorkspace(commit),
  comments: inWorkspace(() => showSidebar("comments")),
  terminal: { keys: "Alt+`", ...inWorkspace(({ id }) => focusSoon(".shell textarea", newTerminal(id))) },
  browser: { commands: ["browser"], ...inWorkspace(({ id }) => openBrowser(id)) },
  pickElement: {
    commands: ["pick"],
    ...inOne(view, ({ id, workspace }) =>
      openView((views) => <views.ElementPicker session={id} workspace={workspace} />),
    ),
  },
  editFile: { keys: "Alt+E", ...inFile("edit") },
  saveFile: { keys: "Mod+S", ...inFile("save") },
  findInFile: { keys: "Mod+F", ...inFile("find") },
  comment: { keys: "Alt+C", ...inFile("comment") },
  external: inFile("external"),
  workspaceSettings: inHome(({ id }) =>
    openView((views) => <views.WorkspaceSettings workspace={id} onClose={closeOverlay} />),
  ),
  workspace: { keys: "Alt+O", run: () => openView((views) => <views.WorkspacePicker />) },
  folder: { keys: "Mod+O", run: (host) => openView((views) => <views.FolderPicker host={host} />) },
  addHost: { run: () => openView((views) => <views.AddHost />) },
  newCluster: { run: () => openView((views) => <views.ClusterForm onClose={closeOverlay} />) },
  hosts: { commands: ["hosts"], run: () => openSettings("hosts") },
  renameWorkspace: inHome((workspace) => openView((views) => <views.RenameWorkspace workspace={workspace} />)),
  removeWorkspace: inHome((workspace) => openView((views) => <views.RemoveWorkspace workspace={workspace} />)),
  trust: {
    commands: ["trust"],
    run: () => (workspace()?.trusted === false ? askAgain() : openSettings("permissions")),
  },
  schedules: {
    commands: ["schedule"],
    run: (prompt = "") => openView((views) => <views.Schedules prompt={prompt} />),
  },
  processes: { commands: ["processes"], run: () => openView((views) => <views.Processes />) },
  sidebar: { keys: "Mod+B", commands: ["sidebar"], run: toggleSidebar },
  theme: { commands: ["theme"], run: switchTheme },
  settings: { keys: "Mod+,", commands: ["settings"], run: () => openSettings("general") },
  device: { run: () => openSettings("device") },
  rules: { run: () => openSettings("permissions") },
  folders: { run: () => openSettings("folders") },
  helpers: { run: () => openSettings("helper") },
  resources: { run: () => openSettings("resources") },
  packages: { run: () => openSettings("packages") },
  servers: { run: () => openSettings("mcp") },
  browserSettings: { run: () => openSettings("browser") },
  secrets: { run: () => openSettings("secrets") },
  notices: { commands: ["notifications"], run: () => openSettings("notices") },
  devices: { run: () => openSettings("devices") },
  palette: { keys: "Mod+K", commands: ["help", "hotkeys"], run: () => openView((views) => <views.Palette />) },
});
