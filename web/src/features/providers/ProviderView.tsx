import { createSignal, For, Show } from "solid-js";
import { t } from "../../i18n";
import type { LoginMethod, Provider } from "../../protocol/generated";
import { useHostCall } from "../../state/hostScope";
import { Confirm } from "../../ui/Ask";
import { Button } from "../../ui/Button";
import { AzureFields } from "../azure/AzureFields";
import { ProviderTest } from "../checks/ProviderTest";
import { Heading } from "./Heading";
import { Login } from "./Login";
import { countModels, describeSource } from "./list";

export function ProviderView(props: { provider: Provider; onEdit: () => void; onBack: () => void }) {
  const call = useHostCall();
  const [method, setMethod] = createSignal<LoginMethod>();
  const [leaving, setLeaving] = createSignal(false);
  const stored = () => props.provider.logins.map((it) => it.method).find((it) => it === props.provider.source);
  const verb = () => t(`providers.logout.${stored() ?? "account"}`);
  return (
    <>
      <Heading title={props.provider.name} onBack={props.onBack}>
        <Show when={props.provider.ready}>
          <span class="badge" data-tone="accent">
            {t("providers.ready")}
          </span>
        </Show>
      </Heading>
      <dl>
        <dt>{t("providers.id")}</dt>
        <dd>{props.provider.id}</dd>
        <dt>{t("providers.credential")}</dt>
        <dd>{describeSource(props.provider)}</dd>
        <dt>{t("providers.models")}</dt>
        <dd>{countModels(props.provider.models)}</dd>
      </dl>
      <Show when={method()} keyed>
        {(method) => <Login provider={props.provider} method={method} onEnd={() => setMethod()} />}
      </Show>
      <Show when={!method()}>
        <div class="provider-actions">
          <For each={props.provider.logins}>
            {(offer, index) => (
              <Button
                variant={index() === 0 && !props.provider.ready ? "primary" : "secondary"}
                title={offer.label}
                onClick={() => setMethod(offer.method)}
              >
                {t(`providers.${stored() === offer.method ? "again" : "login"}.${offer.method}`)}
              </Button>
            )}
          </For>
          <Show when={props.provider.source === "account" || props.provider.source === "key"}>
            <Button onClick={() => setLeaving(true)}>{verb()}</Button>
          </Show>
          <Button onClick={props.onEdit}>{t("providers.edit")}</Button>
        </div>
      </Show>
      <Show when={props.provider.id === "azure"}>
        <AzureFields />
      </Show>
      <Show when={props.provider.ready}>
        <ProviderTest provider={props.provider.id} />
      </Show>
      <Show when={leaving()}>
        <Confirm
          title={verb()}
          text={t("providers.logoutHint", { name: props.provider.name })}
          verb={verb()}
          act={() => call("provider.logout", { name: props.provider.id })}
          onClose={() => setLeaving(false)}
        />
      </Show>
    </>
  );
}
