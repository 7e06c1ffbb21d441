import { createSignal, For, Show } from "solid-js";
import { host } from "../../host";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { NoticeKind, NoticeRoute, WriteSettings } from "../../protocol/generated";
import { Button } from "../../ui/Button";
import { createLoad, Loaded } from "../../ui/Loaded";
import { literal } from "../../ui/literal";
import { Notice } from "../../ui/Notice";
import { SwitchRow } from "../../ui/SwitchRow";
import { toast, toastProblem } from "../../ui/toast";
import { worker } from "../offline/worker";
import { askPermission, choices, choose, kinds, permission, pushes, shows } from "./choices";
import { pushState } from "./push";
import { play } from "./sound";
import "./notices.css";

function Kinds(props: { label: string; on: NoticeKind[]; onChange: (on: NoticeKind[]) => unknown }) {
  return (
    <fieldset class="notice-kinds" aria-label={props.label}>
      <For each={kinds}>
        {(kind) => (
          <SwitchRow
            label={t(`notices.${kind}`)}
            on={props.on.includes(kind)}
            onChange={(on) => props.onChange(kinds.filter((one) => (one === kind ? on : props.on.includes(one))))}
          />
        )}
      </For>
    </fieldset>
  );
}

/** `after` is a change that the test has to wait for. It gives false if it has failed. */
function Test(props: { route: NoticeRoute; label: string; after?: () => Promise<boolean> }) {
  const [busy, setBusy] = createSignal(false);
  async function send() {
    if (busy() || (await props.after?.()) === false) return;
    setBusy(true);
    await call("notice.test", { route: props.route }).then(() => toast(t("notices.sent")), toastProblem);
    setBusy(false);
  }
  return (
    <div class="form-row" data-end>
      <Button aria-busy={busy()} onClick={send}>
        {props.label}
      </Button>
    </div>
  );
}

function whyNone() {
  if (!isSecureContext) return t("notices.insecure");
  if (!permission()) return t("notices.unsupported");
  if (permission() === "denied") return t("notices.blocked");
}

function SystemNotifications() {
  const canPush = () => Boolean(worker()?.pushManager);
  const failure = () => {
    const state = pushState();
    return typeof state === "object" && state.failure;
  };
  return (
    <>
      <SwitchRow
        label={t("notices.desktop")}
        hint={whyNone() ?? t("notices.desktop.hint")}
        on={shows()}
        disabled={Boolean(whyNone())}
        onChange={async (on) => choose({ desktop: on && (await askPermission()) })}
      />
      <SwitchRow
        label={t("notices.push")}
        hint={t(canPush() ? "notices.push.hint" : "notices.push.unsupported")}
        on={pushes()}
        disabled={!shows() || !canPush()}
        onChange={(push) => choose({ push })}
      />
      <Show when={failure()}>{(text) => <Notice level="error" text={text()} />}</Show>
      <Show when={pushState() === "on"}>
        <Test route="push" label={t("notices.testPush")} />
      </Show>
    </>
  );
}

function Webhook() {
  const settings = createLoad(() => call("settings.read", {}));
  let saved = Promise.resolve(true);
  function write(changes: WriteSettings) {
    const writing = call("settings.write", changes);
    if ("webhook" in changes) saved = writing.then(Boolean, () => false);
    return settings.after(writing);
  }
  return (
    <Loaded load={settings}>
      {(known) => (
        <>
          <label class="form-row" data-wrap>
            <span>
              {t("notices.webhook.address")}
              <small>{t("notices.webhook.hint")}</small>
            </span>
            <input
              class="field notice-address"
              type="url"
              {...literal}
              placeholder="https://ntfy.sh/…"
              value={known().webhook}
              onChange={(event) => write({ webhook: event.currentTarget.value.trim() })}
            />
          </label>
          <Test route="webhook" label={t("notices.testWebhook")} after={() => saved} />
          <Show when={known().webhook}>
            <Kinds
              label={t("notices.webhook.when")}
              on={known().webhookOn}
              onChange={(webhookOn) => write({ webhookOn })}
            />
          </Show>
        </>
      )}
    </Loaded>
  );
}

/** The section of Settings. The webhook is the hub's, and the rest is this device's. */
export function Notices() {
  return (
    <>
      <h3>{t("notices.when")}</h3>
      <Kinds label={t("notices.when")} on={choices().kinds} onChange={(kinds) => choose({ kinds })} />
      <small>{t("notices.when.hint")}</small>
      <h3>{t("notices.how")}</h3>
      <Show when={!host}>
        <SystemNotifications />
      </Show>
      <SwitchRow
        label={t("notices.sound")}
        hint={t("notices.sound.hint")}
        on={choices().sound}
        onChange={(sound) => {
          choose({ sound });
          if (sound) play("finished");
        }}
      />
      <h3>{t("notices.webhook")}</h3>
      <Webhook />
    </>
  );
}
