import Check from "lucide-solid/icons/check";
import InboxIcon from "lucide-solid/icons/inbox";
import { createMemo, For, Match, onCleanup, Show, Switch } from "solid-js";
import { t } from "../../i18n";
import { away } from "../../protocol/connection";
import type { SessionSummary } from "../../protocol/generated";
import { hostOf } from "../../protocol/hosts";
import { explain } from "../../protocol/problem";
import { isUp } from "../../state/hosts";
import { type Group, inbox, unreadList } from "../../state/inbox";
import { chatOf, releaseChat } from "../../state/navigation";
import { closeOverlay } from "../../state/overlay";
import { SessionLink, StateMark } from "../../state/SessionLink";
import type { SessionStore } from "../../state/session/store";
import { folderName, placeOf, worktreeOf } from "../../state/workspaces";
import { age } from "../../ui/age";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Notice } from "../../ui/Notice";
import { toastProblem } from "../../ui/toast";
import { mark } from "../history/marks";
import { ApprovalCard } from "../transcript/ApprovalCard";
import { DialogCard, HeldCard } from "../transcript/Cards";
import "../../i18n/later";
import "../transcript/calls.css";
import "./inbox.css";

const groups = Object.keys(inbox) as Group[];

const markRead = (sessions: SessionSummary[]) =>
  Promise.all(sessions.map(({ id }) => mark(id, { unread: false }))).catch(toastProblem);

/** What a session asks, or why it is held, with the buttons that answer. */
function Asked(props: { session: SessionStore }) {
  const { view, loaded, failure } = props.session;
  return (
    <Switch>
      <Match when={!isUp(hostOf(view.id))}>
        <Notice level="info" text={t("hosts.cannotAnswer", { name: hostOf(view.id) })} />
      </Match>
      <Match when={failure()}>{(problem) => <Notice level="error" text={explain(problem())} />}</Match>
      <Match when={!loaded()}>
        <p class="form-hint slow">{t("common.loading")}</p>
      </Match>
      <Match when={view.state === "held"}>
        <HeldCard view={view} />
      </Match>
      <Match when={view.state === "waiting"}>
        <For each={view.approvals}>{(approval) => <ApprovalCard view={view} approval={approval} />}</For>
        <For each={view.dialogs}>{(dialog) => <DialogCard view={view} dialog={dialog} />}</For>
      </Match>
    </Switch>
  );
}

type Follow = (id: string) => SessionStore | undefined;

function Entry(props: { group: Group; session: SessionSummary; follow: Follow }) {
  const title = () => props.session.title || t("frame.untitled");
  // Sessions that are compared differ only by their branches.
  const place = () => folderName(worktreeOf(props.session.workspace)?.branch ?? "") || placeOf(props.session);
  const asking = (props.group === "waiting" || props.group === "failed") && props.follow(props.session.id);
  return (
    <li>
      <div class="inbox-row">
        <SessionLink id={props.session.id} workspace={props.session.workspace} title={title()}>
          <StateMark state={props.session.state} unread={props.session.unread} />
          <span class="truncate">{title()}</span>
          <small class="truncate">{place()}</small>
          <small>{age(props.session.updatedAt)}</small>
        </SessionLink>
        <Show when={props.group === "finished"}>
          <Button
            icon={Check}
            label={t("history.markRead")}
            aria-description={title()}
            onClick={() => markRead([props.session])}
          />
        </Show>
      </div>
      {asking && <Asked session={asking} />}
    </li>
  );
}

function Section(props: { group: Group; follow: Follow }) {
  const byId = createMemo(() => new Map(inbox[props.group]().map((session) => [session.id, session])));
  // A newcomer goes last, so that it does not come under a finger that was about to allow something else.
  const ids = createMemo(
    (before: string[]) => [...new Set([...before.filter((id) => byId().has(id)), ...byId().keys()])],
    [],
  );
  return (
    <Show when={ids().length > 0}>
      <div class="inbox-group">
        <h3>
          {t(`inbox.${props.group}`)} <span class="badge">{ids().length}</span>
        </h3>
        <Show when={props.group === "finished"}>
          <Button size="small" variant="ghost" onClick={() => markRead(inbox.finished())}>
            {t("inbox.readAll")}
          </Button>
        </Show>
        <ul aria-label={t(`inbox.${props.group}`)}>
          <For each={ids()}>
            {(id) => {
              const session = createMemo((last?: SessionSummary) => byId().get(id) ?? last);
              return <Show when={session()}>{(session) => <Entry {...props} session={session()} />}</Show>;
            }}
          </For>
        </ul>
        <Show when={props.group === "finished" && unreadList.page()?.next}>
          <Button variant="ghost" onClick={unreadList.loadMore}>
            {t("history.older")}
          </Button>
        </Show>
      </div>
    </Show>
  );
}

export default function Inbox() {
  const followed = new Set<string>();
  function follow(id: string) {
    followed.add(id);
    return chatOf(id).session();
  }
  // By then it is known whether the Inbox was left for one of them.
  onCleanup(() => queueMicrotask(() => followed.forEach(releaseChat)));

  return (
    <Form title={t("frame.inbox")} class="inbox form-long" onClose={closeOverlay}>
      <Show when={away()}>
        <Notice level="warning" text={t("inbox.stale")} />
      </Show>
      <For each={groups}>{(group) => <Section group={group} follow={follow} />}</For>
      <Switch>
        <Match when={unreadList.failure()}>
          {(why) => (
            <Notice level="error" text={why()}>
              <Button onClick={unreadList.reload}>{t("common.retry")}</Button>
            </Notice>
          )}
        </Match>
        <Match when={!unreadList.page()}>
          <p class="blank slow">{t("common.loading")}</p>
        </Match>
        <Match when={groups.every((group) => inbox[group]().length === 0)}>
          <div class="blank">
            <InboxIcon />
            <h2>{t("inbox.empty")}</h2>
            <p>{t("inbox.emptyHint")}</p>
          </div>
        </Match>
      </Switch>
    </Form>
  );
}
