import ShieldCheck from "lucide-solid/icons/shield-check";
import ShieldOff from "lucide-solid/icons/shield-off";
import ShieldQuestionMark from "lucide-solid/icons/shield-question-mark";
import { createSignal, createUniqueId, For, lazy, Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { Answer, Approval, Snapshot } from "../../protocol/generated";
import { allActions } from "../../state/actions";
import { sessionId } from "../../state/navigation";
import { overlay } from "../../state/overlay";
import { Button } from "../../ui/Button";
import { Card } from "../../ui/Card";
import { keyLabel } from "../../ui/keys";
import { Lazy } from "../../ui/Lazy";
import { RuleText } from "../safety/RuleText";
import { groupReasons, type Topic } from "../safety/reasons";
import { CallInput } from "./CallView";
import { createSender } from "./Cards";
import { subjectOf } from "./describe";

const NextTimes = lazy(() => import("../schedules/NextTimes"));

/** More would push the command and its answers off a phone's screen. */
const MAX_UNFOLDED = 2;

/** The button is folded with its rules, so that it never stores what was not shown. */
function Always(props: { approval: Approval; onAllow: (event: MouseEvent) => void }) {
  const id = createUniqueId();
  const rules = () => props.approval.rules.filter(({ cause }) => cause !== "host");
  const Offer = () => (
    <div class="approval-rules">
      <Button title={t("rule.stores")} aria-describedby={id} onClick={props.onAllow}>
        {t("rule.always")}
      </Button>
      <ul id={id}>
        <Show when={props.approval.call.type === "browse"}>
          <li>{t("rule.hosts")}</li>
        </Show>
        <For each={rules()}>
          {(rule) => (
            <li>
              <RuleText rule={rule} />
            </li>
          )}
        </For>
      </ul>
    </div>
  );
  return (
    <div class="approval-always">
      <Show when={rules().length > MAX_UNFOLDED} fallback={<Offer />}>
        <details>
          <summary>{t("rule.folded", { count: rules().length })}</summary>
          <Offer />
        </details>
      </Show>
    </div>
  );
}

export function ApprovalCard(props: { view: Snapshot; approval: Approval }) {
  const { view } = props;
  const send = createSender();
  const [reason, setReason] = createSignal("");
  const answer = (answer: Answer) =>
    send(() =>
      call("approval.answer", {
        session: view.id,
        approval: props.approval.id,
        answer,
        reason: (answer === "deny" && reason().trim()) || undefined,
      }),
    );
  // The second half of a double click would land on the next card, which the user has not read.
  const allow = (scope: Answer) => (event: MouseEvent) => event.detail < 2 && answer(scope);
  const asked = () => props.approval.call;
  function kind() {
    const { type } = asked();
    return type === "artifact" || type === "comment" || type === "speak" ? "other" : type;
  }
  function timing() {
    const call = asked();
    return call.type === "schedule" ? call.timing : undefined;
  }
  const subjects = () => props.approval.reasons.map((reason) => reason.subject).join(", ");
  function keysOf(action: "allowOnce" | "deny") {
    const { keys } = allActions.find(({ name }) => name === action) ?? {};
    const isNext = view.id === sessionId() && view.approvals[0]?.id === props.approval.id && !overlay();
    return keys && isNext ? keyLabel(keys) : undefined;
  }

  const why = (topic: Topic) => t(topic === "runs_shell" && view.safety.noSandbox ? "why.noSandbox" : `why.${topic}`);

  return (
    <Card tone="ask" icon={ShieldQuestionMark} title={t(`transcript.ask.${kind()}`, { name: props.approval.name })}>
      <For each={groupReasons(props.approval.reasons, asked())}>
        {({ topic, subjects }) => (
          <p>
            {why(topic).replace(/\.$/, subjects.length ? ":" : ".")}
            <For each={subjects}>
              {(subject, index) => (
                <>
                  {index() > 0 ? ", " : " "}
                  <code class="subject">{subject}</code>
                </>
              )}
            </For>
          </p>
        )}
      </For>
      <Show when={props.approval.purpose}>
        <p class="approval-purpose">
          <span>{t("why.purpose")}</span>
          {props.approval.purpose}
        </p>
      </Show>
      <div class="panel">
        <Show when={"pattern" in asked()}>
          <pre class="terminal">{subjectOf(asked())}</pre>
        </Show>
        <CallInput call={asked()} wrap />
        <Show when={timing()}>
          {(timing) => (
            <Lazy>
              <NextTimes timing={timing()} />
            </Lazy>
          )}
        </Show>
        <Show when={asked().type === "shell" || props.approval.effects.includes("runs_shell")}>
          <div class="panel-note approval-sandbox" data-sandboxed={props.approval.sandboxed}>
            {props.approval.sandboxed ? <ShieldCheck /> : <ShieldOff />}
            {t(props.approval.sandboxed ? "why.sandboxed" : "why.notSandboxed")}
          </div>
        </Show>
      </div>
      <form
        class="card-actions"
        onSubmit={(event) => {
          event.preventDefault();
          void answer("deny");
        }}
      >
        <Button variant="primary" title={keysOf("allowOnce")} onClick={allow("once")}>
          {t("transcript.allowOnce")}
        </Button>
        {/* To allow the same schedule again would only add it twice. */}
        <Show when={!timing()}>
          <Button title={t("transcript.allowSessionHint", { subjects: subjects() })} onClick={allow("session")}>
            {t("transcript.allowSession")}
          </Button>
        </Show>
        <div class="card-deny">
          <input
            class="field"
            aria-label={t("transcript.denyReason")}
            placeholder={t("transcript.denyReason")}
            onInput={(event) => setReason(event.currentTarget.value)}
          />
          <Button type="submit" title={keysOf("deny")}>
            {t("transcript.deny")}
          </Button>
        </div>
      </form>
      <Show when={props.approval.rules.length > 0 && !timing()}>
        <Always approval={props.approval} onAllow={allow("always")} />
      </Show>
    </Card>
  );
}
