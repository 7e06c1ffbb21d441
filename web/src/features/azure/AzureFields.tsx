import Plus from "lucide-solid/icons/plus";
import X from "lucide-solid/icons/x";
import { createSignal, For, Show } from "solid-js";
import { createStore } from "solid-js/store";
import { t } from "../../i18n";
import { useHostCall } from "../../state/hostScope";
import { createAttempt } from "../../ui/attempt";
import { literal } from "../../ui/literal";
import { Unsaved } from "../../ui/Unsaved";
import "../../i18n/later";
import type { AzureSetup } from "../../protocol/generated";
import { Button } from "../../ui/Button";
import { createLoad, Loaded } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { toast } from "../../ui/toast";
import "./azure.css";

type TextProps = {
  value: string;
  onInput: (value: string) => void;
  placeholder: string;
  label?: string;
  list?: string;
  required?: boolean;
};

function Text(props: TextProps) {
  return (
    <input
      class="field"
      type="text"
      {...literal}
      aria-label={props.label}
      list={props.list}
      required={props.required}
      placeholder={props.placeholder}
      value={props.value}
      onInput={(event) => props.onInput(event.currentTarget.value)}
    />
  );
}

/** With `onSaved` it is a step that leads on, and needs the endpoint. */
type Props = { onSaved?: () => void };

function Fields(props: Props & { saved: AzureSetup }) {
  const call = useHostCall();
  let form!: HTMLFormElement;
  const { endpoint, apiVersion, deployments } = props.saved;
  const rows = Object.entries(deployments).map(([model, name = ""]) => ({ model, name }));
  const [draft, set] = createStore({ endpoint, apiVersion, rows });
  const { busy, failure, attempt } = createAttempt();
  const [saved, setSaved] = createSignal(JSON.stringify(draft));
  const models = createLoad(() => call("helper.models", {}));
  const known = () => [...(models.value()?.chat ?? []), ...(models.value()?.image ?? [])];

  function add() {
    set("rows", draft.rows.length, { model: "", name: "" });
    [...form.querySelectorAll<HTMLElement>("[list]")].at(-1)?.focus();
  }

  async function save() {
    const pairs = draft.rows.map(({ model, name }) => [model.trim(), name.trim()]).filter((pair) => pair.some(Boolean));
    const model = pairs.map(([model]) => model).find((model, index, all) => all.indexOf(model) < index);
    if (model) throw new Error(t("azure.twice", { model }));
    const sent = JSON.stringify(draft);
    const { endpoint, apiVersion } = draft;
    await call("azure.write", { endpoint, apiVersion, deployments: Object.fromEntries(pairs) });
    setSaved(sent);
    if (props.onSaved) props.onSaved();
    else toast(t("azure.saved"));
  }

  function submit(event: Event) {
    event.preventDefault();
    void attempt(save);
  }

  return (
    <form ref={form} class="azure" aria-label={t("azure.title")} onSubmit={submit}>
      <div class="azure-place">
        {/* biome-ignore lint/a11y/noLabelWithoutControl: Text is one */}
        <label>
          {t("azure.endpoint")}
          <Text
            placeholder={t("azure.endpoint.example")}
            required={Boolean(props.onSaved)}
            value={draft.endpoint}
            onInput={(it) => set("endpoint", it)}
          />
        </label>
        {/* biome-ignore lint/a11y/noLabelWithoutControl: Text is one */}
        <label>
          {t("azure.version")}
          <Text
            placeholder={t("azure.version.example")}
            value={draft.apiVersion}
            onInput={(it) => set("apiVersion", it)}
          />
        </label>
      </div>
      <div class="form-row">
        <span>
          {t("azure.deployments")}
          <small>{t("azure.deployments.hint")}</small>
        </span>
        <Button icon={Plus} label={t("azure.add")} onClick={add} />
      </div>
      <For each={draft.rows}>
        {(row, index) => (
          <div class="form-row" data-end>
            <Text
              label={t("azure.model")}
              placeholder={t("azure.model")}
              list="azure-models"
              value={row.model}
              onInput={(it) => set("rows", index(), "model", it)}
            />
            <Text
              label={t("azure.deployment")}
              placeholder={t("azure.deployment")}
              value={row.name}
              onInput={(it) => set("rows", index(), "name", it)}
            />
            <Button
              icon={X}
              label={t("azure.remove")}
              onClick={() => set("rows", (all) => all.filter((_, at) => at !== index()))}
            />
          </div>
        )}
      </For>
      <datalist id="azure-models">
        <For each={known().filter(({ provider }) => provider === "azure")}>{({ id }) => <option value={id} />}</For>
      </datalist>
      <Show when={JSON.stringify(draft) !== saved()}>
        <Unsaved />
      </Show>
      <Show when={failure()}>{(text) => <Notice level="error" text={text()} />}</Show>
      <div class="form-row">
        <small>{t("azure.note")}</small>
        <Button type="submit" variant={props.onSaved ? "primary" : "secondary"} aria-busy={busy()}>
          {t("common.save")}
        </Button>
      </div>
    </form>
  );
}

/** A form of its own, so it must not be put inside another. */
export function AzureFields(props: Props) {
  const call = useHostCall();
  const saved = createLoad(() => call("azure.read", {}));
  return <Loaded load={saved}>{(saved) => <Fields saved={saved()} onSaved={props.onSaved} />}</Loaded>;
}
