import { createEffect, createSignal, For, on, onCleanup, Show } from "solid-js";
import { t } from "../../i18n";
import { useHostCall } from "../../state/hostScope";
import "../../i18n/later";
import { hub } from "../../state/hub";
import { Button } from "../../ui/Button";
import { createLoad, Loaded } from "../../ui/Loaded";
import { toastProblem } from "../../ui/toast";
import { TaskView } from "../tasks/TaskView";
import "./checks.css";

/** Tests one of a provider's models, in a Pi that has no session. */
export function ProviderTest(props: { provider: string }) {
  const call = useHostCall();
  const models = createLoad(() => call("helper.models", {}));
  createEffect(on(() => hub.setupRevision, models.reload, { defer: true }));
  const ids = () => models.value()?.chat.flatMap(({ provider, id }) => (provider === props.provider ? id : [])) ?? [];
  const [picked, setPicked] = createSignal("");
  const model = () => (ids().includes(picked()) ? picked() : ids()[0]);
  const [task, setTask] = createSignal<string>();
  const [running, setRunning] = createSignal(false);

  async function start() {
    if (running()) return;
    setRunning(true);
    setTask();
    try {
      setTask((await call("model.test", { model: `${props.provider}/${model()}` })).id);
    } catch (problem) {
      setRunning(false);
      toastProblem(problem);
    }
  }

  // Nobody would see what the remaining requests find.
  onCleanup(() => {
    const id = task();
    if (id && running()) call("task.cancel", { id }).catch(() => {});
  });

  return (
    <div class="provider-test">
      <Loaded load={models}>
        {() => (
          <Show when={ids().length > 0} fallback={<small>{t("checks.none")}</small>}>
            <div class="form-row" data-end>
              <select
                class="field"
                aria-label={t("checks.model")}
                onChange={(event) => setPicked(event.currentTarget.value)}
              >
                <For each={ids()}>{(id) => <option selected={id === model()}>{id}</option>}</For>
              </select>
              <Button aria-disabled={running()} onClick={start}>
                {t("checks.test")}
              </Button>
            </div>
            <small>{t("checks.hint")}</small>
          </Show>
        )}
      </Loaded>
      <Show when={task()}>{(id) => <TaskView id={id()} onEnd={() => setRunning(false)} />}</Show>
    </div>
  );
}
