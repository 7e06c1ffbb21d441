import { createSignal, onCleanup, Show } from "solid-js";
import { t } from "../../i18n";
import type { LoginMethod, Provider, Task } from "../../protocol/generated";
import { useHostCall } from "../../state/hostScope";
import { Button } from "../../ui/Button";
import { createLoad, Loaded } from "../../ui/Loaded";
import { toast } from "../../ui/toast";
import { TaskView } from "../tasks/TaskView";

/** One attempt, which begins as it is shown. `onEnd` comes after a success or a cancel, and a failure stays to be read. */
export function Login(props: { provider: Provider; method: LoginMethod; onEnd: (isDone: boolean) => void }) {
  const call = useHostCall();
  const { provider, method } = props;
  const [failed, setFailed] = createSignal(false);
  let started: Promise<{ id: string }> | undefined;
  const task = createLoad(() => {
    setFailed(false);
    started = call("provider.login", { name: provider.id, method });
    return started;
  });
  // A login that is left would keep its callback port, and hold up the next.
  onCleanup(() => started?.then(({ id }) => call("task.cancel", { id })).catch(() => {}));

  function end({ state }: Task) {
    if (state === "failed") return setFailed(true);
    if (state === "done") toast(t(`providers.done.${method}`, { name: provider.name }));
    props.onEnd(state === "done");
  }

  return (
    <Loaded load={task}>
      {(known) => (
        <>
          <TaskView id={known().id} onEnd={end} />
          <Show when={failed()} fallback={<small>{t(`providers.how.${method}`)}</small>}>
            <div class="provider-actions">
              <Button onClick={task.reload}>{t("common.retry")}</Button>
              <Button onClick={() => props.onEnd(false)}>{t("common.cancel")}</Button>
            </div>
          </Show>
        </>
      )}
    </Loaded>
  );
}
