import Bell from "lucide-solid/icons/bell";
import ChevronRight from "lucide-solid/icons/chevron-right";
import Ellipsis from "lucide-solid/icons/ellipsis";
import Pin from "lucide-solid/icons/pin";
import Plus from "lucide-solid/icons/plus";
import { createEffect, createMemo, For, type JSX, on, Show } from "solid-js";
import { locale, t } from "../../i18n";
import type { SessionSummary, Workspace } from "../../protocol/generated";
import { hostOf } from "../../protocol/hosts";
import { hub, liveSession, needsUser } from "../../state/hub";
import { newSession, workspaceId } from "../../state/navigation";
import { openLoaded } from "../../state/overlay";
import { StateMark } from "../../state/SessionLink";
import { createSessionList, type SessionList } from "../../state/sessionList";
import { homeOf, nameOf, workspaces, worktrees } from "../../state/workspaces";
import { Button } from "../../ui/Button";
import { stored } from "../../ui/stored";
import { HostTag } from "../hosts/HostTag";
import { WorktreeRows } from "../worktrees/WorktreeRows";
import { ListEnd, SessionRows } from "./SessionRows";

const UNGROUPED = "ungrouped";
/** Few enough that several workspaces fit on a screen. */
const FIRST_ROWS = 10;

/** By group. A workspace opens when it is first shown. */
const [opened, updateOpened] = stored<Record<string, boolean>>("groups", { [UNGROUPED]: true });
const setOpen = (group: string, open: boolean) => updateOpened((all) => ({ ...all, [group]: open }));

const newestFirst = (sessions: SessionSummary[]) => sessions.sort((a, b) => b.updatedAt - a.updatedAt);

/** A list's rows, with what the hub knows of them since. */
export const rowsOf = (list: SessionList) => list.page()?.sessions.map((one) => liveSession(one.id) ?? one) ?? [];

const groupOf = ({ workspace }: SessionSummary) =>
  workspaces().some(({ id }) => id === homeOf(workspace)) ? homeOf(workspace) : UNGROUPED;

const runningIn = (group: string) => hub.sessions.filter((one) => one.state === "running" && groupOf(one) === group);

function GroupRows(props: { group: string; name: string; list: SessionList }) {
  // A first message shows here before it is in a file.
  const sessions = createMemo(() =>
    newestFirst([...rowsOf(props.list), ...runningIn(props.group)]).filter(
      ({ state, pinned, archived }) => !needsUser(state) && !pinned && !archived,
    ),
  );
  function unlisted() {
    const listed = [...sessions(), ...rowsOf(props.list).filter(({ state, pinned }) => pinned || needsUser(state))];
    const own = props.list.page() ? worktrees().filter(({ parent }) => parent === props.group) : [];
    return own.filter(({ workspace }) => !listed.some((session) => session.workspace === workspace)).reverse();
  }
  return (
    <>
      <WorktreeRows worktrees={unlisted()} />
      <SessionRows label={props.name} sessions={sessions()} mixed={props.group === UNGROUPED} />
      <ListEnd list={props.list} empty={sessions().length + unlisted().length === 0 && t("history.none.workspace")} />
    </>
  );
}

function Head(props: { group: string; name: string; title: string; children?: JSX.Element }) {
  const open = () => !!opened()[props.group];
  return (
    <div class="history-row history-head" data-current={props.group === homeOf(workspaceId()) || undefined}>
      <h3>
        <button type="button" title={props.title} aria-expanded={open()} onClick={() => setOpen(props.group, !open())}>
          <ChevronRight />
          <span class="truncate">{props.name}</span>
          <HostTag name={hostOf(props.group)} beside={props.name} />
          <Show when={!open() && runningIn(props.group).length > 0}>
            <StateMark state="running" />
          </Show>
        </button>
      </h3>
      {props.children}
    </div>
  );
}

/** A group that shows in part stays where it is, since the pointer may be on it. */
function bringIntoSight(group: Element) {
  const [own, list] = [group, group.parentElement ?? group].map((element) => element.getBoundingClientRect());
  if (own && list && (own.bottom < list.top || own.top > list.bottom)) group.scrollIntoView({ block: "center" });
}

function WorkspaceGroup(props: { workspace: Workspace }) {
  const { id } = props.workspace;
  let group!: HTMLDivElement;
  createEffect(() => id === homeOf(workspaceId()) && bringIntoSight(group));
  function Rows() {
    const list = createSessionList(() => ({ workspace: id }), { first: FIRST_ROWS });
    return <GroupRows group={id} name={nameOf(props.workspace)} list={list} />;
  }
  function openMenu({ currentTarget }: { currentTarget: Element }) {
    const { workspace } = props;
    openLoaded(import("./menus"), (views) => <views.WorkspaceMenu workspace={workspace} anchor={currentTarget} />);
  }
  return (
    <div ref={group} class="history-group">
      <Head group={id} name={props.workspace.name} title={props.workspace.cwd}>
        <Button
          size="small"
          icon={Plus}
          label={t("history.newIn", { name: nameOf(props.workspace) })}
          onClick={() => newSession(id)}
        />
        <Button
          size="small"
          icon={Ellipsis}
          label={t("history.workspaceMenu", { name: nameOf(props.workspace) })}
          aria-haspopup="menu"
          onClick={openMenu}
        />
      </Head>
      <Show when={opened()[id]}>
        <Rows />
      </Show>
    </div>
  );
}

/** All sessions: those that need the user, the pinned ones, and then the rest by workspace. */
export function Groups() {
  const pinned = createSessionList(() => ({ filter: "pinned" }));
  const ungrouped = createSessionList(() => ({ workspace: UNGROUPED }), { first: FIRST_ROWS });
  const waiting = createMemo(() => newestFirst(hub.sessions.filter(({ state }) => needsUser(state))));
  const pins = createMemo(() => rowsOf(pinned).filter(({ state, pinned }) => pinned && !needsUser(state)));
  // By name, so that using a workspace does not move it.
  const byId = createMemo(() => {
    const sorted = workspaces().toSorted((a, b) => nameOf(a).localeCompare(nameOf(b), locale(), { numeric: true }));
    return new Map(sorted.map((workspace) => [workspace.id, workspace]));
  });
  createEffect(
    on(
      () => homeOf(workspaceId()),
      (id) => id && opened()[id] === undefined && setOpen(id, true),
    ),
  );

  return (
    <>
      <Show when={waiting().length > 0}>
        <div class="history-group">
          <h3 class="history-title">
            <Bell /> {t("history.needsYou")}
          </h3>
          <SessionRows label={t("history.needsYou")} sessions={waiting()} mixed={byId().size > 1} />
        </div>
      </Show>
      <Show when={pins().length > 0}>
        <div class="history-group">
          <h3 class="history-title">
            <Pin /> {t("history.pinned")}
          </h3>
          <SessionRows label={t("history.pinned")} sessions={pins()} mixed={byId().size > 1} />
          <ListEnd list={pinned} />
        </div>
      </Show>
      <For each={[...byId().keys()]}>
        {(id) => {
          const workspace = createMemo((last?: Workspace) => byId().get(id) ?? last);
          return <Show when={workspace()}>{(workspace) => <WorkspaceGroup workspace={workspace()} />}</Show>;
        }}
      </For>
      <Show when={ungrouped.page()?.total || ungrouped.failure()}>
        <div class="history-group">
          <Head group={UNGROUPED} name={t("history.ungrouped")} title={t("history.ungroupedHint")} />
          <Show when={opened()[UNGROUPED]}>
            <GroupRows group={UNGROUPED} name={t("history.ungrouped")} list={ungrouped} />
          </Show>
        </div>
      </Show>
    </>
  );
}
