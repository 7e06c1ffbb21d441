import Sparkles from "lucide-solid/icons/sparkles";
import { createEffect, createSignal, on, onCleanup, Show } from "solid-js";
import { t } from "../../i18n";
import { useHostCall } from "../../state/hostScope";
import { isUp, shownHost } from "../../state/hosts";
import "../../i18n/later";
import { revision } from "../../state/hub";
import { Button } from "../../ui/Button";
import { createLoad } from "../../ui/Loaded";
import { toastProblem } from "../../ui/toast";

/** Has the helper model write a commit message for what is staged. Without one there is no button. */
export function SuggestMessage(props: { workspace: string; root?: string; onMessage(text: string): void }) {
  const call = useHostCall();
  const settings = createLoad(() => call("settings.read", {}));
  createEffect(on(revision, () => isUp(shownHost()) && settings.reload(), { defer: true }));
  const [busy, setBusy] = createSignal(false);
  let isShown = true;
  onCleanup(() => {
    isShown = false;
  });

  async function suggest() {
    if (busy()) return;
    const { workspace, root } = props;
    setBusy(true);
    await call("git.suggestMessage", { workspace, root }).then(({ message }) => {
      if (isShown && workspace === props.workspace && root === props.root) props.onMessage(message);
    }, toastProblem);
    setBusy(false);
  }

  return (
    <Show when={settings.value()?.helperModel}>
      <Button
        icon={busy() ? () => <span class="spinner" /> : Sparkles}
        label={t("helper.commit")}
        aria-busy={busy()}
        onClick={suggest}
      />
    </Show>
  );
}
