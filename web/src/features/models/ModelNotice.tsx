import { createEffect, createMemo, createSignal, Match, on, Switch, untrack } from "solid-js";
import { t } from "../../i18n";
import { perform } from "../../state/actions";
import { showsFirstRun } from "../../state/firstRun";
import { shownHost } from "../../state/hosts";
import { hub } from "../../state/hub";
import type { Chat } from "../../state/session/chat";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { toast, toastProblem } from "../../ui/toast";
import { GoOnWithout } from "../resources/broken";

/** Says why there is no model to talk to. */
export function ModelNotice(props: { chat: Chat }) {
  const { options } = props.chat;
  const [checking, setChecking] = createSignal(false);
  const installed = createMemo(() => shownHost() !== "" || hub.runtime.type === "ready");
  const empty = createMemo(() => props.chat.session()?.loaded() && props.chat.session()?.view.items.length === 0);
  // A run starts Pi anew, and its card says what went wrong. So do the notices about the file.
  const toldElsewhere = createMemo(() => {
    const view = props.chat.session()?.view;
    return (view && view.state !== "idle") || view?.folderGone || view?.deleted;
  });
  // An empty session is about to need Pi. One that is only being read is not.
  createEffect(() => installed() && (empty() || untrack(options.failure)) && untrack(options.prefetch));
  // A retry that gets Pi started leaves no old failure behind.
  createEffect(on(toldElsewhere, (told) => !told && options.failure() && options.prefetch(), { defer: true }));
  // Providers or resources have changed, so what is shown of them is asked for again.
  createEffect(
    on(
      () => hub.setupRevision,
      () => options.value() && options.prefetch(),
    ),
  );

  async function check() {
    setChecking(true);
    await options.reload().then(({ models }) => models.length || toast(t("models.stillNone")), toastProblem);
    setChecking(false);
  }

  return (
    <Switch>
      <Match when={installed() && !props.chat.failure() && !toldElsewhere() && options.failure()}>
        {(failure) => (
          <Notice level="error" title={t("models.failed")} text={failure()}>
            <GoOnWithout failure={failure()} onGone={options.prefetch} />
            <Button onClick={options.prefetch}>{t("common.retry")}</Button>
          </Notice>
        )}
      </Match>
      <Match when={options.value()?.models.length === 0 && !showsFirstRun(props.chat)}>
        <Notice level="warning" title={t("models.noProvider")} text={t("models.noProviderHint")}>
          <Button variant="primary" onClick={() => perform("login")}>
            {t("action.login")}
          </Button>
          <Button disabled={checking()} onClick={check}>
            {t("models.checkAgain")}
          </Button>
        </Notice>
      </Match>
    </Switch>
  );
}
