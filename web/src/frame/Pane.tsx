import { lazy, Match, Switch } from "solid-js";
import { chat } from "../state/navigation";
import { setPaneActive, showChat } from "../state/panes";
import { findTab } from "../state/tabs";
import { close } from "./later";
import "../i18n/later";

const Changes = lazy(() => import("../features/changes/Changes"));
const LivePane = lazy(() => import("../features/browser/LivePane"));
const FileView = lazy(() => import("../features/editor/FileView"));
const TerminalView = lazy(async () => ({ default: (await import("../features/terminal/TerminalView")).TerminalView }));

function toComposer(text: string) {
  const draft = chat()?.draft();
  draft?.setText([draft.text(), text].filter(Boolean).join("\n\n"));
  showChat();
  document.getElementById("message")?.focus();
}

/** Holds a file, a terminal, the changes or the agent's page. */
export default function Pane(props: { id: string }) {
  const { id } = props;
  const { kind, workspace = "" } = findTab(id) ?? {};
  return (
    <section
      class="pane"
      aria-label={findTab(id)?.path}
      onFocusIn={() => setPaneActive(true)}
      onPointerDown={() => setPaneActive(true)}
    >
      <Switch fallback={<TerminalView id={id} onSend={toComposer} onClose={() => close(id)} />}>
        <Match when={kind === "file"}>
          <FileView id={id} workspace={workspace} />
        </Match>
        <Match when={kind === "changes"}>
          <Changes workspace={workspace} />
        </Match>
        <Match when={kind === "browser"}>
          <LivePane />
        </Match>
      </Switch>
    </section>
  );
}
