import Trash from "lucide-solid/icons/trash";
import { For, Show } from "solid-js";
import { createStore } from "solid-js/store";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { Check } from "../../ui/Check";
import { formatTokens } from "../../ui/format";
import { LEVELS, type Level, levelName } from "../models/levels";
import { type ModelConfig, RATES } from "./config";
import { Field } from "./fields";

const asNumber = (text: string) => (text ? Number(text) : undefined);
/** Pi offers these only when they are given a value. */
const isOptIn = (level: Level) => level === "xhigh" || level === "max";

/** Yes, no, or for an override whatever Pi's catalogue says. */
function Ability(props: { label: string; value?: boolean; override: boolean; onChange: (value?: boolean) => void }) {
  const values = { asIs: undefined, yes: true, no: false };
  return (
    <Show
      when={props.override}
      fallback={
        <Check label={props.label} checked={!!props.value} onChange={(on) => props.onChange(on || undefined)} />
      }
    >
      <label class="provider-field">
        {props.label}
        <select class="field" onChange={(event) => props.onChange(Object.values(values)[event.target.selectedIndex])}>
          <For each={["asIs", "yes", "no"] as const}>
            {(name) => <option selected={values[name] === props.value}>{t(`custom.${name}`)}</option>}
          </For>
        </select>
      </label>
    </Show>
  );
}

/** `model` is a part of the form's store, and is changed in place. */
export function ModelForm(props: { model: ModelConfig; override: boolean; open: boolean; onRemove: () => void }) {
  const [model, set] = createStore(props.model);
  const sent = (level: Level) => model.thinkingLevelMap?.[level];
  const isOffered = (level: Level) => sent(level) !== null && (!isOptIn(level) || sent(level) !== undefined);
  const send = (level: Level, value?: string | null) => set("thinkingLevelMap", { [level]: value });
  const usual = (level: Level) => (isOptIn(level) ? level : undefined);
  const hint = (size: number) => (props.override ? t("custom.asIs") : `${size}`);
  return (
    <details class="provider-model" open={props.open}>
      <summary>
        {model.id}
        <small>{model.contextWindow && formatTokens(model.contextWindow)}</small>
      </summary>
      <fieldset aria-label={model.id}>
        <div class="provider-fields">
          <Field label={t("custom.name")} value={model.name} onInput={(name) => set({ name })} />
          <For each={["contextWindow", "maxTokens"] as const}>
            {(name) => (
              <Field
                label={t(`custom.${name}`)}
                type="number"
                min="1"
                placeholder={hint(name === "maxTokens" ? 16384 : 128000)}
                value={model[name]}
                onInput={(text) => set(name, asNumber(text))}
              />
            )}
          </For>
        </div>
        <div class="provider-fields" data-narrow>
          <For each={RATES}>
            {(rate) => (
              <Field
                label={t(`custom.cost.${rate}`)}
                type="number"
                min="0"
                step="any"
                placeholder={hint(0)}
                value={model.cost?.[rate]}
                onInput={(text) => set("cost", { [rate]: asNumber(text) })}
              />
            )}
          </For>
        </div>
        <small>{t("custom.costHint")}</small>
        <div class="provider-fields">
          <Ability
            label={t("custom.images")}
            override={props.override}
            value={model.input?.includes("image")}
            onChange={(on) => set({ input: on === undefined ? on : on ? ["text", "image"] : ["text"] })}
          />
          <Ability
            label={t("custom.reasoning")}
            override={props.override}
            value={model.reasoning}
            onChange={(reasoning) => set({ reasoning })}
          />
        </div>
        <Show when={model.reasoning ?? props.override}>
          <small>{t("custom.levelsHint")}</small>
          <div class="provider-fields" data-narrow>
            <For each={LEVELS}>
              {(level) => (
                <div class="provider-field">
                  <Check
                    label={levelName(level)}
                    checked={isOffered(level)}
                    onChange={(on) => send(level, on ? usual(level) : null)}
                  />
                  <input
                    class="field"
                    aria-label={t("custom.sends", { level: levelName(level) })}
                    placeholder={isOffered(level) ? t("custom.usual") : ""}
                    disabled={!isOffered(level)}
                    value={sent(level) ?? ""}
                    onChange={(event) => send(level, event.currentTarget.value.trim() || usual(level))}
                  />
                </div>
              )}
            </For>
          </div>
        </Show>
        <Button class="draft-add" size="small" icon={Trash} onClick={props.onRemove}>
          {t("custom.remove", { name: model.id })}
        </Button>
      </fieldset>
    </details>
  );
}
