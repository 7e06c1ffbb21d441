import Plus from "lucide-solid/icons/plus";
import X from "lucide-solid/icons/x";
import { createSignal, createUniqueId, For, Show } from "solid-js";
import { createStore } from "solid-js/store";
import { t } from "../../i18n";
import type { Provider, ProviderEntry } from "../../protocol/generated";
import { useHostCall } from "../../state/hostScope";
import { Confirm } from "../../ui/Ask";
import { createAttempt } from "../../ui/attempt";
import { Button } from "../../ui/Button";
import { createLoad, Loaded } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { toast } from "../../ui/toast";
import { Unsaved } from "../../ui/Unsaved";
import { APIS, type ModelConfig, NO_KEY, STORED, toConfig, toDraft } from "./config";
import { Discovery } from "./Discovery";
import { Field, SecretField } from "./fields";
import { Heading } from "./Heading";
import { ModelForm } from "./ModelForm";
import "../workspaces/workspaces.css";

type Props = {
  /** Absent for a new one. */
  provider?: Provider;
  all: Provider[];
  onSaved: (id: string) => unknown;
  onBack: () => void;
};

function Editor(props: Props & { entry: ProviderEntry }) {
  const call = useHostCall();
  const { provider } = props;
  const isOwn = !provider || provider.origin === "custom";
  const [draft, set] = createStore(toDraft(JSON.parse(JSON.stringify(props.entry.config))));
  const [id, setId] = createSignal(provider?.id ?? "");
  const [typed, setTyped] = createSignal("");
  const [added, setAdded] = createSignal<string>();
  const { busy, failure, attempt } = createAttempt();
  const [removing, setRemoving] = createSignal(false);
  const catalogue = isOwn ? [] : props.entry.models.filter((id) => !draft.models.some((model) => model.id === id));
  const written = () => JSON.stringify([id(), draft]);
  const untouched = written();
  const suggestions = createUniqueId();

  /** A model that Pi knows is overridden, so that it keeps what the form leaves alone. */
  function add(model: ModelConfig) {
    const list = catalogue.includes(model.id) ? "overrides" : "models";
    if (!draft[list].some(({ id }) => id === model.id)) set(list, draft[list].length, { ...model });
  }
  const remove = (list: "models" | "overrides", id: string) => set(list, (all) => all.filter((it) => it.id !== id));

  function addTyped() {
    if (typed().trim()) add({ id: setAdded(typed().trim()) });
    setTyped("");
  }

  async function save(config: object) {
    await call("provider.save", { name: id(), config });
    toast(t("custom.saved"));
    await props.onSaved(id());
  }

  function submit(event: Event) {
    event.preventDefault();
    void attempt(() => {
      if (!provider && props.all.some((it) => it.id === id())) throw new Error(t("custom.taken", { id: id() }));
      addTyped();
      const config = toConfig(draft);
      if (!provider) config.apiKey ||= NO_KEY;
      return save(config);
    });
  }

  return (
    <>
      <form class="draft-form" onSubmit={submit}>
        <div class="provider-fields">
          <Show when={!provider}>
            <Field label={t("providers.id")} required pattern="[^\s\/]+" value="" onInput={setId} />
          </Show>
          <Field label={t("custom.name")} value={draft.name} onInput={(name) => set({ name })} />
          <label class="provider-field">
            {t("custom.api")}
            <select class="field" onChange={(event) => set({ api: event.currentTarget.value })}>
              <For each={[...new Set([...(isOwn ? [] : [""]), ...APIS, draft.api])]}>
                {(api) => (
                  <option value={api} selected={api === draft.api}>
                    {api || t("custom.asIs")}
                  </option>
                )}
              </For>
            </select>
          </label>
        </div>
        <Field
          label={t("custom.url")}
          type="url"
          required={!provider}
          placeholder={isOwn ? "https://example.com/v1" : t("custom.asIs")}
          value={draft.baseUrl}
          onInput={(baseUrl) => set({ baseUrl })}
        />
        <div class="provider-line">
          <Show when={draft.apiKey !== STORED} fallback={<span class="form-hint">{t("custom.keyStored")}</span>}>
            <SecretField label={t("custom.key")} value={draft.apiKey} onInput={(apiKey) => set({ apiKey })} />
          </Show>
          <Show when={draft.apiKey === STORED}>
            <Button onClick={() => set({ apiKey: "" })}>{t("custom.keyChange")}</Button>
          </Show>
        </div>
        <small>{t(provider ? "custom.keyHint" : "custom.keyHintNew")}</small>
        <For each={draft.headers}>
          {(header, index) => (
            <div class="provider-line">
              <Field
                label={t("custom.header")}
                value={header.name}
                onInput={(name) => set("headers", index(), { name })}
              />
              <SecretField
                label={t("custom.value")}
                value={header.value}
                onInput={(value) => set("headers", index(), { value })}
              />
              <Button
                icon={X}
                label={t("custom.remove", { name: header.name || t("custom.header") })}
                onClick={() => set("headers", (all) => all.toSpliced(index(), 1))}
              />
            </div>
          )}
        </For>
        <Button
          class="draft-add"
          size="small"
          icon={Plus}
          onClick={() => set("headers", draft.headers.length, { name: "", value: "" })}
        >
          {t("custom.addHeader")}
        </Button>

        <h3>{t("providers.models")}</h3>
        <Show when={isOwn}>
          <Discovery name={id()} draft={draft} add={add} remove={(id) => remove("models", id)} />
        </Show>
        <For each={["models", "overrides"] as const}>
          {(list) => (
            <For each={draft[list]}>
              {(model) => (
                <ModelForm
                  model={model}
                  override={list === "overrides"}
                  open={model.id === added()}
                  onRemove={() => remove(list, model.id)}
                />
              )}
            </For>
          )}
        </For>
        <div class="form-row" data-end>
          <input
            class="field"
            type="text"
            autocomplete="off"
            autocapitalize="off"
            list={suggestions}
            aria-label={t("custom.modelId")}
            placeholder={t(isOwn ? "custom.modelId" : "custom.modelIdOrKnown")}
            value={typed()}
            onInput={(event) => setTyped(event.currentTarget.value)}
            onKeyDown={(event) => {
              if (event.key !== "Enter") return;
              event.preventDefault();
              addTyped();
            }}
          />
          <datalist id={suggestions}>
            <For each={catalogue}>{(id) => <option value={id} />}</For>
          </datalist>
          <Button icon={Plus} disabled={!typed().trim()} onClick={addTyped}>
            {t("custom.addModel")}
          </Button>
        </div>

        <Show when={written() !== untouched}>
          <Unsaved />
        </Show>
        <div class="draft-foot">
          <Show when={failure()}>{(text) => <Notice level="error" text={text()} />}</Show>
          <div class="form-row" data-end>
            <small>{t("custom.where")}</small>
            <Show when={provider && Object.keys(props.entry.config).length > 0}>
              <Button onClick={() => setRemoving(true)}>{t(isOwn ? "custom.delete" : "custom.reset")}</Button>
            </Show>
            <Button type="submit" variant="primary" aria-busy={busy()}>
              {t("common.save")}
            </Button>
          </div>
        </div>
      </form>
      <Show when={removing()}>
        <Confirm
          title={t("custom.remove", { name: id() })}
          text={t("custom.deleteHint")}
          verb={t(isOwn ? "custom.delete" : "custom.reset")}
          act={() => save({})}
          onClose={() => setRemoving(false)}
        />
      </Show>
    </>
  );
}

/** A provider's entry in models.json. */
export function ProviderForm(props: Props) {
  const call = useHostCall();
  const { provider } = props;
  const load = createLoad<ProviderEntry>(async () =>
    provider ? call("provider.read", { name: provider.id }) : { config: { api: APIS[0] }, models: [] },
  );
  return (
    <>
      <Heading title={provider?.name ?? t("providers.add")} onBack={props.onBack} />
      <Loaded load={load}>{(entry) => <Editor {...props} provider={provider} entry={entry()} />}</Loaded>
    </>
  );
}
