import { createSignal, For, Show } from "solid-js";
import { t } from "../../i18n";
import type { Discovered, FoundModel } from "../../protocol/generated";
import { useHostCall } from "../../state/hostScope";
import { createAttempt } from "../../ui/attempt";
import { Button } from "../../ui/Button";
import { Check } from "../../ui/Check";
import { Notice } from "../../ui/Notice";
import { type Draft, toConfig } from "./config";

type Props = { name: string; draft: Draft; add: (model: FoundModel) => void; remove: (id: string) => void };

export function Discovery(props: Props) {
  const call = useHostCall();
  const [found, setFound] = createSignal<Discovered>();
  const { busy, failure, attempt } = createAttempt();
  const has = (id: string) => props.draft.models.some((model) => model.id === id);
  const missing = () => found()?.models.filter(({ id }) => !has(id)) ?? [];

  const discover = (confirmed?: string[]) =>
    attempt(async () => {
      setFound();
      setFound(await call("provider.discover", { name: props.name, config: toConfig(props.draft), confirmed }));
    });

  return (
    <>
      <div class="provider-actions">
        <Button disabled={!props.draft.baseUrl} aria-busy={busy()} onClick={() => discover()}>
          {t("discover.ask")}
        </Button>
        <Show when={missing().length > 0}>
          <Button onClick={() => missing().forEach(props.add)}>{t("discover.all", { count: missing().length })}</Button>
        </Show>
      </div>
      <Show when={failure()}>{(why) => <Notice level="error" text={why()} />}</Show>
      <Show when={found()?.private.length}>
        <Notice level="warning" text={t("discover.private", { address: found()?.private.join(", ") ?? "" })}>
          <Button onClick={() => discover(found()?.private)}>{t("discover.confirm")}</Button>
        </Notice>
      </Show>
      <Show when={found()?.private.length === 0}>
        <fieldset class="provider-found" aria-label={t("discover.found")}>
          <For each={found()?.models} fallback={<small>{t("discover.none")}</small>}>
            {(model) => (
              <Check
                label={model.id}
                checked={has(model.id)}
                onChange={(on) => (on ? props.add(model) : props.remove(model.id))}
              />
            )}
          </For>
        </fieldset>
      </Show>
    </>
  );
}
