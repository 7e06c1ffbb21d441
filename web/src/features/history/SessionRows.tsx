import Ellipsis from "lucide-solid/icons/ellipsis";
import GitFork from "lucide-solid/icons/git-fork";
import Undo from "lucide-solid/icons/undo-2";
import { createMemo, createSignal, For, Match, onCleanup, Show, Switch } from "solid-js";
import { t } from "../../i18n";
import type { SessionSummary } from "../../protocol/generated";
import { openLoaded } from "../../state/overlay";
import { SessionLink, StateMark } from "../../state/SessionLink";
import type { SessionList } from "../../state/sessionList";
import { placeOf, worktreeOf } from "../../state/workspaces";
import { age } from "../../ui/age";
import { Button } from "../../ui/Button";
import { formatNumber } from "../../ui/format";
import { toastProblem } from "../../ui/toast";
import { Branch } from "../worktrees/WorktreeRows";
import { restore } from "./manage";

type Look = {
  /** Names each session's workspace, in place of its age. */
  mixed?: boolean;
  trashed?: boolean;
};

function Row(props: Look & { session: SessionSummary }) {
  let button!: HTMLButtonElement;
  const [expanded, setExpanded] = createSignal(false);
  const title = () => props.session.title || t("frame.untitled");

  function openMenu(event: Event) {
    event.preventDefault();
    const session = { ...props.session };
    openLoaded(import("./menus"), (views) => {
      setExpanded(true);
      onCleanup(() => setExpanded(false));
      return <views.RowMenu session={session} anchor={button} />;
    });
  }

  const name = () => <span class="truncate">{title()}</span>;
  const aside = () => (
    <small class="truncate">{props.mixed ? placeOf(props.session) : age(props.session.updatedAt)}</small>
  );
  const marked = () => props.session.state !== "idle" || props.session.unread;
  return (
    <Show
      when={!props.trashed}
      fallback={
        <li class="history-trashed" title={title()}>
          {name()}
          {aside()}
          <Button
            size="small"
            icon={Undo}
            label={t("history.restoreIt", { title: title() })}
            onClick={() => restore(props.session.id).catch(toastProblem)}
          />
        </li>
      }
    >
      <li class="history-row" data-unread={props.session.unread || undefined} onContextMenu={openMenu}>
        <SessionLink id={props.session.id} workspace={props.session.workspace} title={title()}>
          <Show when={props.session.forked}>
            <small class="history-fork" title={t("history.forked")}>
              <GitFork />
            </small>
          </Show>
          {name()}
          <Show when={worktreeOf(props.session.workspace)} fallback={(props.mixed || !marked()) && aside()}>
            {(worktree) => <Branch worktree={worktree()} />}
          </Show>
          <StateMark state={props.session.state} unread={props.session.unread} />
        </SessionLink>
        <Button
          ref={button}
          size="small"
          icon={Ellipsis}
          label={t("history.menu")}
          aria-description={title()}
          aria-haspopup="menu"
          aria-expanded={expanded()}
          onClick={openMenu}
        />
      </li>
    </Show>
  );
}

export function SessionRows(props: Look & { label: string; sessions: SessionSummary[] }) {
  // Rows go by id, so that one keeps its focus and its spinner's turn while its session changes.
  const byId = createMemo(() => new Map(props.sessions.map((session) => [session.id, session])));
  return (
    <Show when={byId().size > 0}>
      <ul aria-label={props.label}>
        <For each={[...byId().keys()]}>
          {(id) => {
            const session = createMemo((last?: SessionSummary) => byId().get(id) ?? last);
            return <Show when={session()}>{(session) => <Row {...props} session={session()} />}</Show>;
          }}
        </For>
      </ul>
    </Show>
  );
}

/** What follows the rows: the way to more of them, or why there are none. */
export function ListEnd(props: { list: SessionList; empty?: string | false }) {
  const page = () => props.list.page();
  return (
    <Switch>
      <Match when={props.list.failure()}>
        <p role="alert">{props.list.failure()}</p>
        <Button class="history-more" variant="ghost" onClick={props.list.reload}>
          {t("common.retry")}
        </Button>
      </Match>
      <Match when={page()?.next}>
        <Button class="history-more" variant="ghost" onClick={props.list.loadMore}>
          {t("history.older")}
          <small>{formatNumber((page()?.total ?? 0) - (page()?.sessions.length ?? 0))}</small>
        </Button>
      </Match>
      <Match when={props.empty && (!page() || (page()?.indexing && page()?.total === 0))}>
        <p class="slow">{t("common.loading")}</p>
      </Match>
      <Match when={props.empty && page()?.total === 0}>
        <p>{props.empty}</p>
      </Match>
    </Switch>
  );
}
