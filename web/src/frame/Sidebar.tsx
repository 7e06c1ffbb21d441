import Activity from "lucide-solid/icons/activity";
import CalendarClock from "lucide-solid/icons/calendar-clock";
import ChartColumn from "lucide-solid/icons/chart-column";
import ChevronsUpDown from "lucide-solid/icons/chevrons-up-down";
import Inbox from "lucide-solid/icons/inbox";
import Search from "lucide-solid/icons/search";
import Settings from "lucide-solid/icons/settings";
import ShieldQuestionMark from "lucide-solid/icons/shield-question-mark";
import SquarePen from "lucide-solid/icons/square-pen";
import { type Component, For, lazy, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import { HostTag } from "../features/hosts/HostTag";
import { t } from "../i18n";
import { away } from "../protocol/connection";
import { hostOf } from "../protocol/hosts";
import { type Action, type ActionName, actions, perform } from "../state/actions";
import { inboxCount } from "../state/inbox";
import { showSidebar, sidebarPart } from "../state/layout";
import { chat, home, workspace, workspaceId } from "../state/navigation";
import { folderName, nameOf } from "../state/workspaces";
import { keyLabel } from "../ui/keys";
import { Lazy } from "../ui/Lazy";
import { painted } from "../ui/painted";
import { Segmented } from "../ui/Segmented";
import "./sidebar.css";

const History = lazy(() => painted.then(() => import("../features/history/History")));
const Explorer = lazy(() => import("../features/explorer/Explorer"));
const CommentList = lazy(() => import("../features/comments/CommentList"));
const parts = ["sessions", "files", "comments"] as const;

function ActionRow(props: { name: ActionName; icon: Component; label: string; count?: number }) {
  const { keys = "" }: Action = actions[props.name];
  return (
    <button type="button" class="sidebar-action" onClick={() => perform(props.name)}>
      <Dynamic component={props.icon} />
      <span class="truncate">{props.label}</span>
      <Show when={props.count}>
        <span class="badge" data-tone="accent">
          {props.count}
        </span>
      </Show>
      <span aria-hidden="true">
        <kbd>{keyLabel(keys)}</kbd>
      </span>
    </button>
  );
}

export function Sidebar() {
  const cwd = () => workspace()?.cwd ?? chat()?.session()?.view.cwd ?? "";
  const name = () => home()?.name ?? folderName(cwd());
  const part = () => {
    const shown = workspace() ? sidebarPart() : "sessions";
    return shown === "search" ? "files" : shown;
  };
  return (
    <aside class="sidebar">
      <button
        type="button"
        id="workspace-switcher"
        class="sidebar-workspace"
        title={cwd()}
        aria-label={t("frame.workspace", { name: nameOf({ id: workspaceId() ?? "", name: name() }) })}
        onClick={() => perform("workspace")}
      >
        <img src="favicon.svg" alt="" />
        <span class="truncate">{name() || (chat() && !away() ? "" : t("frame.name"))}</span>
        <HostTag name={hostOf(workspaceId())} beside={name()} />
        <ChevronsUpDown />
      </button>
      <ActionRow name="new" icon={SquarePen} label={t("action.new")} />
      <ActionRow name="palette" icon={Search} label={t("frame.search")} />
      <ActionRow name="inbox" icon={Inbox} label={t("frame.inbox")} count={inboxCount()} />
      <Show when={workspace()?.trusted === false}>
        <button type="button" class="sidebar-action sidebar-trust" onClick={() => perform("trust")}>
          <ShieldQuestionMark />
          <span class="truncate">{t("trust.untrusted")}</span>
          <small>{t("trust.review")}</small>
        </button>
      </Show>
      <For each={workspace()?.warnings}>{(warning) => <p class="sidebar-warning">{warning}</p>}</For>
      <Show when={workspace()}>
        <Segmented
          label={t("frame.sidebarShows")}
          values={parts}
          value={part()}
          name={(one) => t(`frame.${one}`)}
          onChange={showSidebar}
        />
      </Show>
      <nav aria-label={t(`frame.${part()}`)}>
        <Lazy>
          <Show when={part() !== "sessions" && workspace()?.id} keyed fallback={<History />}>
            {(id) => <Dynamic component={part() === "files" ? Explorer : CommentList} workspace={id} />}
          </Show>
        </Lazy>
      </nav>
      <div class="sidebar-foot">
        <ActionRow name="schedules" icon={CalendarClock} label={t("frame.schedules")} />
        <ActionRow name="charts" icon={ChartColumn} label={t("charts.title")} />
        <ActionRow name="processes" icon={Activity} label={t("processes.title")} />
        <ActionRow name="settings" icon={Settings} label={t("settings.title")} />
      </div>
    </aside>
  );
}
