import ArrowUpToLine from "lucide-solid/icons/arrow-up-to-line";
import Columns2 from "lucide-solid/icons/columns-2";
import Ellipsis from "lucide-solid/icons/ellipsis";
import FileIcon from "lucide-solid/icons/file";
import FileDiff from "lucide-solid/icons/file-diff";
import FolderGit from "lucide-solid/icons/folder-git-2";
import GitBranch from "lucide-solid/icons/git-branch";
import Globe from "lucide-solid/icons/globe";
import MessageSquare from "lucide-solid/icons/message-square";
import PanelLeft from "lucide-solid/icons/panel-left";
import Plus from "lucide-solid/icons/plus";
import SquareTerminal from "lucide-solid/icons/square-terminal";
import TextSearch from "lucide-solid/icons/text-search";
import X from "lucide-solid/icons/x";
import { createEffect, createSignal, For, onCleanup, onMount, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import { HostTag } from "../features/hosts/HostTag";
import { host } from "../host";
import { t } from "../i18n";
import { phase } from "../protocol/connection";
import { canPerform, perform } from "../state/actions";
import { findHost, shownHost } from "../state/hosts";
import { liveSession, waitingCount } from "../state/hub";
import { sidebarShown } from "../state/layout";
import { sessionId, workspaceId } from "../state/navigation";
import { paneId, showChat, showPane, split } from "../state/panes";
import { SessionLink, StateMark } from "../state/SessionLink";
import { chatCovered, pane } from "../state/strip";
import { findTab, moveTab, stripOf } from "../state/tabs";
import { folderName, worktreeOf } from "../state/workspaces";
import { Button } from "../ui/Button";
import { cramped, narrow, touch } from "../ui/media";
import { close, openView } from "./later";
import { createLongPress } from "./longPress";
import "./tabs.css";

const [dragged, setDragged] = createSignal<string>();

const ICONS = { file: FileIcon, terminal: SquareTerminal, changes: FileDiff, browser: Globe };

function PaneLink(props: { id: string }) {
  const tab = () => findTab(props.id);
  const kind = tab()?.kind ?? "file";
  const name = () =>
    kind === "changes" || kind === "browser" ? t(`frame.${kind}`) : (tab()?.path ?? tab()?.title ?? "");
  return (
    <button
      type="button"
      title={name()}
      aria-current={props.id === paneId() || undefined}
      onClick={() => showPane(props.id)}
    >
      <Dynamic component={ICONS[kind]} />
      <span class="truncate">{folderName(name())}</span>
      <Show when={tab()?.unsaved}>
        <span class="state-dot" data-state="unread" role="img" aria-label={t("frame.unsaved")} />
      </Show>
    </button>
  );
}

function Tab(props: { id: string }) {
  let element!: HTMLLIElement;
  const title = () => liveSession(props.id)?.title || findTab(props.id)?.title || t("frame.untitled");
  const [over, setOver] = createSignal(false);
  const shown = () => props.id === (pane()?.id ?? sessionId());
  // The strip gets narrower when a button comes beside it.
  createEffect(() => {
    if (!shown() || !element.parentElement) return;
    const observer = new ResizeObserver(() => element.scrollIntoView({ inline: "nearest", block: "nearest" }));
    observer.observe(element.parentElement);
    onCleanup(() => observer.disconnect());
  });

  const press = createLongPress();
  onMount(() => press.attach(element));

  function onDrag(event: DragEvent) {
    if (!dragged()) return;
    event.preventDefault();
    setOver(event.type === "dragover" && dragged() !== props.id);
    if (event.type === "drop") moveTab(dragged(), props.id);
  }

  function openMenu(event: MouseEvent) {
    // A long press carries the tab.
    if (event.defaultPrevented) return;
    event.preventDefault();
    openView((views) => <views.TabMenu id={props.id} anchor={element} />);
  }

  function closeByWheel(event: MouseEvent) {
    if (event.button !== 1) return;
    event.preventDefault();
    close(props.id);
  }

  return (
    <li
      ref={element}
      draggable={!touch()}
      data-tab={props.id}
      data-lifted={press.lifted() || undefined}
      data-over={over() || undefined}
      onAuxClick={closeByWheel}
      onContextMenu={openMenu}
      onDragStart={(event) => event.defaultPrevented || setDragged(props.id)}
      onDragEnd={() => setDragged()}
      onDragOver={onDrag}
      onDragLeave={onDrag}
      onDrop={onDrag}
    >
      <Show when={!findTab(props.id)?.kind} fallback={<PaneLink id={props.id} />}>
        <SessionLink id={props.id} title={title()} covered={chatCovered()}>
          <StateMark state={liveSession(props.id)?.state} unread={liveSession(props.id)?.unread} />
          <Show when={worktreeOf(findTab(props.id)?.workspace)}>
            <FolderGit />
          </Show>
          <span class="truncate">{title()}</span>
        </SessionLink>
      </Show>
      <Button size="small" icon={X} label={t("action.close")} onClick={() => close(props.id)} />
    </li>
  );
}

/** The step that `Frame` added to the history goes too, or the next Back would do nothing. */
const toChat = () => (history.state?.pane ? history.back() : showChat());

export function TabStrip() {
  const ids = () => stripOf(workspaceId()).map(({ id }) => id);
  // On a phone the button would squeeze the tab that it leads to.
  const changesInSight = () =>
    pane()?.kind === "changes" ||
    (narrow() && ids().length <= 2 && ids().some((id) => findTab(id)?.kind === "changes"));
  return (
    <header class="tabs">
      <Show when={!host}>
        <Button
          data-waiting={waitingCount() > 0 && (narrow() || !sidebarShown()) ? "" : undefined}
          icon={PanelLeft}
          label={t("action.sidebar")}
          onClick={() => perform("sidebar")}
        />
      </Show>
      {/* The chat's own tab may have scrolled out of sight. */}
      <Show when={narrow() && chatCovered()}>
        <Button icon={MessageSquare} label={t("frame.toChat")} onClick={toChat} />
      </Show>
      <nav aria-label={t("frame.tabs")}>
        <ul class="fading">
          <For each={ids()}>{(id) => <Tab id={id} />}</For>
        </ul>
      </nav>
      <Button icon={Plus} label={t("frame.newTab")} onClick={() => perform("new")} />
      <span class="tabs-connection" role="status">
        <Show when={phase() === "reconnecting"}>
          <span class="spinner" />
          <span>{t("connection.reconnecting")}</span>
        </Show>
      </span>
      <Show when={!host && !narrow() && findHost(shownHost())}>
        <Button variant="ghost" onClick={() => perform("hosts")}>
          <HostTag name={shownHost()} />
        </Button>
      </Show>
      <Show when={canPerform("changes") && !changesInSight()}>
        <Button icon={FileDiff} label={t("action.changes")} onClick={() => perform("changes")} />
      </Show>
      <Show when={canPerform("split")}>
        <Button icon={Columns2} label={t("action.split")} aria-pressed={split()} onClick={() => perform("split")} />
      </Show>
      <Show when={canPerform("tree") && !chatCovered()}>
        <Show when={!cramped()}>
          <Button icon={ArrowUpToLine} label={t("action.first")} onClick={() => perform("first")} />
          <Button icon={TextSearch} label={t("action.find")} onClick={() => perform("find")} />
          <Button icon={GitBranch} label={t("action.tree")} onClick={() => perform("tree")} />
        </Show>
        <Button
          icon={Ellipsis}
          label={t("frame.sessionMenu")}
          aria-haspopup="menu"
          onClick={({ currentTarget }) => openView((views) => <views.SessionMenu anchor={currentTarget} />)}
        />
      </Show>
    </header>
  );
}
