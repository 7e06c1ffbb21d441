import ArrowLeft from "lucide-solid/icons/arrow-left";
import MessageSquareCheck from "lucide-solid/icons/message-square-check";
import RotateCw from "lucide-solid/icons/rotate-cw";
import Pointer from "lucide-solid/icons/square-dashed-mouse-pointer";
import X from "lucide-solid/icons/x";
import { createEffect, createMemo, createSignal, Match, Show, Switch } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import { explain } from "../../protocol/problem";
import { perform } from "../../state/actions";
import { sessionId, workspace } from "../../state/navigation";
import { Blank } from "../../ui/Blank";
import { Button } from "../../ui/Button";
import { createLoad } from "../../ui/Loaded";
import { literal } from "../../ui/literal";
import { touch } from "../../ui/media";
import { Notice } from "../../ui/Notice";
import { Spinner } from "../../ui/Spinner";
import { toastProblem } from "../../ui/toast";
import { Keys } from "./Keys";
import { createLive } from "./live";
import { pointAt } from "./pointer";
import "./browser.css";

function NoPage(props: { workspace: string }) {
  const status = createLoad(() => call("browser.status", { workspace: props.workspace }));
  const problem = () => status.value()?.problem;
  return (
    <Blank
      title={t(problem() ? "browser.none" : "browser.empty")}
      text={problem() ? explain(problem()) : t("browser.empty.hint")}
    >
      {null}
    </Blank>
  );
}

function Live(props: { session: string }) {
  let address!: HTMLInputElement;
  let keys: HTMLTextAreaElement | undefined;
  const { session } = props;
  const [accepts, setAccepts] = createSignal(false);
  const { frame, failure, refusal, going, watch, give, clearRefusal } = createLive(session, accepts);
  const url = createMemo(() => frame()?.url ?? "");
  const hosts = () => frame()?.blocked ?? [];
  const [dismissed, setDismissed] = createSignal("");

  createEffect(() => {
    const now = url();
    if (document.activeElement !== address) address.value = now;
  });

  function go(event: Event) {
    event.preventDefault();
    if (!address.value.trim()) return;
    void give({ type: "go", url: address.value });
    address.blur();
  }

  const pointing = pointAt((input) => {
    // On a phone each tap would bring up the keyboard.
    if (input.type === "click" && !touch()) keys?.focus();
    void give(input);
  });

  return (
    <>
      <form class="browser-bar" onSubmit={go}>
        <Button
          icon={ArrowLeft}
          label={t("browser.back")}
          disabled={!frame()?.image}
          onClick={() => give({ type: "back" })}
        />
        <Button
          icon={going() ? Spinner : RotateCw}
          label={t("browser.reload")}
          disabled={!url()}
          onClick={() => give({ type: "reload" })}
        />
        <input
          ref={address}
          class="field"
          aria-label={t("browser.address")}
          placeholder="localhost:5173"
          inputmode="url"
          {...literal}
        />
        <Button
          icon={Pointer}
          label={t("action.pickElement")}
          disabled={!url()}
          onClick={() => perform("pickElement")}
        />
      </form>
      <div class="live-stage">
        <Switch fallback={<p class="blank slow">{t("common.loading")}</p>}>
          <Match when={failure()}>
            {(text) => (
              <Blank title={t("browser.empty")} text={text()}>
                <Button onClick={watch}>{t("common.retry")}</Button>
              </Blank>
            )}
          </Match>
          <Match when={frame()?.image}>
            {(image) => (
              <img
                src={`data:${image().mimeType};base64,${image().data}`}
                alt={t("browser.page")}
                draggable={false}
                {...pointing}
              />
            )}
          </Match>
          <Match when={url() && !going()}>
            <Blank title={t("browser.closed")} text={url()}>
              <Button onClick={() => give({ type: "reload" })}>{t("browser.reopen")}</Button>
            </Blank>
          </Match>
          <Match when={frame() && !going() && workspace()?.id}>{(id) => <NoPage workspace={id()} />}</Match>
        </Switch>
      </div>
      <div class="browser-notices">
        <Show when={hosts().length > 0 && hosts().join() !== dismissed()}>
          <Notice level="warning" title={t("browser.blocked")} text={hosts().join(", ")}>
            <Button onClick={() => call("browser.allow", { session, hosts: hosts() }).then(clearRefusal, toastProblem)}>
              {t("browser.allow")}
            </Button>
            <Button icon={X} label={t("common.dismiss")} onClick={() => setDismissed(hosts().join())} />
          </Notice>
        </Show>
        <Show when={refusal()}>
          {(text) => (
            <Notice level="error" text={text()}>
              <Button icon={X} label={t("common.dismiss")} onClick={clearRefusal} />
            </Notice>
          )}
        </Show>
        <Show when={frame()?.note}>{(note) => <Notice level="info" text={note()} />}</Show>
      </div>
      <Show when={frame()?.image}>
        <div class="browser-bar" data-below>
          <Keys
            ref={(box) => {
              keys = box;
            }}
            give={give}
          />
          <Button
            icon={MessageSquareCheck}
            label={t("browser.dialogs")}
            aria-pressed={accepts()}
            onClick={() => setAccepts(!accepts())}
          />
        </div>
      </Show>
    </>
  );
}

export default function LivePane() {
  return (
    <Show when={sessionId()} keyed>
      {(session) => <Live session={session} />}
    </Show>
  );
}
