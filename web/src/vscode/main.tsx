// The app in VS Code's side bar. editors/vscode is the other half.
import "../ui/base.css";
import { createEffect, createSignal, on, onCleanup, Show } from "solid-js";
import { render } from "solid-js/web";
import { flushOutbox } from "../features/composer/outbox";
import { Frame } from "../frame/Frame";
import { setHost } from "../host";
import { t } from "../i18n";
import { applyLanguage, chosenLanguage } from "../i18n/language";
import { call, connect, insist } from "../protocol/connection";
import { explain } from "../protocol/problem";
import { type ActionName, allActions, perform } from "../state/actions";
import { appearance, setAppearance } from "../state/appearance";
import { chat, newSession, showSession, startNavigation } from "../state/navigation";
import { closeOverlay } from "../state/overlay";
import { showChat } from "../state/panes";
import { Blank } from "../ui/Blank";
import { Button } from "../ui/Button";
import { Toasts } from "../ui/Toasts";
import { ArtifactButton } from "./ArtifactButton";
import { linkProblem, listen, Relay, tell } from "./extension";
import "./theme.css";

const [inFront, setInFront] = createSignal(false);
listen((message) => message.type === "sight" && setInFront(message.inFront));

setHost({
  connect: () => new Relay(),
  post: call,
  openFile: (workspace, path, line) => tell({ type: "openFile", workspace, path, line }),
  openChanges: (workspace, show) => tell({ type: "openChanges", workspace, show }),
  reload: () => tell({ type: "reload" }),
  inFront,
  ArtifactFrame: ArtifactButton,
});

/** The editor has its own way to these, or they need the app's sidebar. */
const leftOut: ActionName[] = [
  "goTo",
  "showAll",
  "showRunning",
  "showWaiting",
  "showUnread",
  "showArchived",
  "showTrashed",
  "split",
  "files",
  "searchFiles",
  "commit",
  "comments",
  "terminal",
  "workspace",
  "folder",
  "hosts",
  "addHost",
  "newCluster",
  "removeWorkspace",
  "sidebar",
  "theme",
  "devices",
];
// The editor hears every key that is pressed here, and has a use for most.
const kept = allActions
  .filter(({ name }) => !leftOut.includes(name))
  .map((action) => ({ ...action, keys: action.name === "stop" ? action.keys : undefined }));
allActions.splice(0, Infinity, ...kept);

function followTheme() {
  const follow = () =>
    setAppearance({ theme: /light/.test(document.body.dataset.vscodeThemeKind ?? "") ? "light" : "dark" });
  new MutationObserver(follow).observe(document.body, { attributeFilter: ["data-vscode-theme-kind"] });
  follow();
  createEffect(() => {
    document.documentElement.dataset.theme = appearance().theme;
  });
  document.getElementById("_defaultStyles")?.remove();
}

function addToPrompt(text: string) {
  const draft = chat()?.draft();
  if (text) draft?.setText([draft.text().trimEnd(), text].filter(Boolean).join("\n\n"));
  closeOverlay();
  showChat();
  const box = document.querySelector<HTMLTextAreaElement>("#message");
  box?.focus();
  box?.setSelectionRange(box.value.length, box.value.length);
  box?.scrollTo(0, box.scrollHeight);
}

function Chat(props: { workspace: string }) {
  startNavigation(props.workspace);
  createEffect(() => {
    const session = chat()?.session();
    // The folder is not known before the snapshot, which a session that is gone never gets.
    if (!session?.loaded() && !session?.failure()) return;
    const { id, workspace, cwd } = session.view;
    tell({ type: "showing", session: id, workspace, cwd });
  });
  onCleanup(
    listen((message) => {
      if (message.type === "show") {
        showSession(message.session);
        addToPrompt("");
      }
      if (message.type === "add") addToPrompt(message.text);
      if (message.type === "new") newSession(props.workspace);
      if (message.type === "palette" || message.type === "settings" || message.type === "stop") perform(message.type);
    }),
  );
  return <Frame />;
}

function App() {
  const [workspace, setWorkspace] = createSignal<string>();
  const [refusal, setRefusal] = createSignal<unknown>();
  followTheme();
  createEffect(on(chosenLanguage, applyLanguage, { defer: true }));
  connect();
  void flushOutbox();
  insist("workspace.open", { path: document.body.dataset.folder ?? "" }).then(({ id }) => setWorkspace(id), setRefusal);
  const failure = (
    <Show when={refusal() ?? linkProblem()} fallback={<p class="blank slow">{t("common.loading")}</p>}>
      {(problem) => (
        <Blank title={t("frame.notStarted")} text={explain(problem())}>
          <Button onClick={() => tell({ type: "reload" })}>{t("common.retry")}</Button>
          <Button onClick={() => tell({ type: "openSettings" })}>{t("action.settings")}</Button>
        </Blank>
      )}
    </Show>
  );
  return (
    <>
      <Show when={workspace()} keyed fallback={failure}>
        {(id) => <Chat workspace={id} />}
      </Show>
      <Toasts />
    </>
  );
}

void applyLanguage().then(() => render(App, document.body));
// The editor would open a link in the browser even though the app has followed it.
document.addEventListener("click", (event) => event.defaultPrevented && event.stopPropagation());
