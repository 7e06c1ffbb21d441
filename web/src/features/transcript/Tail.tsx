import LifeBuoy from "lucide-solid/icons/life-buoy";
import Paperclip from "lucide-solid/icons/paperclip";
import { createSignal, For, Match, onCleanup, Show, Switch } from "solid-js";
import { t } from "../../i18n";
import type { Activity } from "../../protocol/generated";
import { ApprovalCard } from "./ApprovalCard";
import { DialogCard, ElsewhereCard, HeldCard } from "./Cards";
import { useShared } from "./context";
import { UserMessage } from "./UserMessage";

/** What comes after the last item: messages on their way, what Pi is doing, and what it waits for. */
export function Tail() {
  const { view } = useShared();
  const retrying = () => (view.activity && "attempt" in view.activity ? view.activity : undefined);
  function doing() {
    const type = view.activity?.type;
    if (type) return type !== "elsewhere" && type;
    return view.state === "running" && view.items.at(-1)?.status !== "running" && "working";
  }
  return (
    <>
      <For each={view.queue.filter((entry) => entry.sending)}>
        {(entry) => (
          <div class="row" data-kind="user">
            <UserMessage id={entry.id} text={entry.text}>
              <For each={entry.attachments}>
                {(attachment) => (
                  <span class="user-attachment">
                    <Paperclip /> <span class="truncate">{attachment.name}</span>
                  </span>
                )}
              </For>
            </UserMessage>
          </div>
        )}
      </For>
      <div class="row" data-kind="tail">
        <For each={view.approvals}>{(approval) => <ApprovalCard view={view} approval={approval} />}</For>
        <For each={view.dialogs}>{(dialog) => <DialogCard view={view} dialog={dialog} />}</For>
        <Show when={view.state === "held"}>
          <HeldCard view={view} />
        </Show>
        <Show when={view.activity?.type === "elsewhere"}>
          <ElsewhereCard />
        </Show>
        {/* Its height is always there, so the text above does not move when it comes and goes. */}
        <div class="activity" role="status">
          <Switch>
            <Match when={retrying()}>{(activity) => <Retrying activity={activity()} />}</Match>
            <Match when={doing()}>
              {(type) => (
                <p data-type={type()}>
                  <span class="spinner" />{" "}
                  {(type() === "working" && view.extensionUi.working) || t(`transcript.${type()}`)}
                </p>
              )}
            </Match>
          </Switch>
        </div>
      </div>
    </>
  );
}

function Retrying(props: { activity: Extract<Activity, { attempt: number }> }) {
  const [now, setNow] = createSignal(Date.now());
  const timer = setInterval(() => setNow(Date.now()), 250);
  onCleanup(() => clearInterval(timer));
  const seconds = () => Math.ceil((props.activity.until - now()) / 1000);
  return (
    <>
      <p data-type={props.activity.type}>
        <Show
          when={props.activity.type === "recovering"}
          fallback={
            <>
              <span class="spinner" /> {t("transcript.retrying", props.activity)}
            </>
          }
        >
          <span class="badge" data-tone="warning">
            <LifeBuoy /> {t("transcript.recovering", props.activity)}
          </span>
        </Show>
        <Show when={seconds() > 0}>
          <span role="timer">{t("transcript.retryIn", { seconds: seconds() })}</span>
        </Show>
      </p>
      <div class="notice-detail">{props.activity.error}</div>
    </>
  );
}
