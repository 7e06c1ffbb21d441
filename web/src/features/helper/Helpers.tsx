import { For } from "solid-js";
import { t } from "../../i18n";
import { useHostCall } from "../../state/hostScope";
import { SwitchRow } from "../../ui/SwitchRow";
import "../../i18n/later";
import type { ModelRef, WriteSettings } from "../../protocol/generated";
import { createLoad, Loaded } from "../../ui/Loaded";
import "./helper.css";

type Field = { label: string; hint: string; none: string; models: ModelRef[]; value: string };

/** A model that has lost its credentials stays among the values while it is the chosen one. */
function ModelField(props: Field & { onChange: (name: string) => void }) {
  const names = () => new Set(["", ...props.models.map(({ provider, id }) => `${provider}/${id}`), props.value]);
  return (
    <label class="form-row helper-model">
      <span>
        {props.label}
        <small>{props.hint}</small>
      </span>
      <select class="field" onChange={(event) => props.onChange(event.currentTarget.value)}>
        <For each={[...names()]}>
          {(name) => (
            <option value={name} selected={name === props.value}>
              {name || props.none}
            </option>
          )}
        </For>
      </select>
    </label>
  );
}

/** The section of Settings for the models that work beside the session's own. */
export function Helpers() {
  const call = useHostCall();
  const load = createLoad(async () => {
    const [settings, models] = await Promise.all([call("settings.read", {}), call("helper.models", {})]);
    return { settings, models };
  });
  const write = (changes: WriteSettings) => load.after(call("settings.write", changes));
  return (
    <Loaded load={load}>
      {(known) => (
        <>
          <h3>{t("helper.title")}</h3>
          <ModelField
            label={t("helper.model")}
            hint={t("helper.model.hint")}
            none={t("helper.model.none")}
            models={known().models.chat}
            value={known().settings.helperModel}
            onChange={(helperModel) => write({ helperModel })}
          />
          <SwitchRow
            label={t("helper.suggest")}
            hint={t("helper.suggest.hint")}
            disabled={!known().settings.helperModel}
            on={known().settings.suggestPrompts}
            onChange={(suggestPrompts) => write({ suggestPrompts })}
          />
          <h3>{t("helper.images")}</h3>
          <ModelField
            label={t("helper.image")}
            hint={t(known().models.image.length > 0 ? "helper.image.hint" : "helper.image.lacking")}
            none={t("helper.image.first")}
            models={known().models.image}
            value={known().settings.imageModel}
            onChange={(imageModel) => write({ imageModel })}
          />
        </>
      )}
    </Loaded>
  );
}
