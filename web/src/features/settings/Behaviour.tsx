import { For } from "solid-js";
import { t } from "../../i18n";
import type { Mode, Preset, Settings } from "../../protocol/generated";
import { useHost, useHostCall } from "../../state/hostScope";
import { writeSettings } from "../../state/preferences";
import { createLoad, Loaded } from "../../ui/Loaded";
import { literal } from "../../ui/literal";
import { Segmented } from "../../ui/Segmented";
import { SwitchRow } from "../../ui/SwitchRow";
import { toastProblem } from "../../ui/toast";

/** How sessions behave. The switches are Pi's own settings, and the rest is Piazza's. */
export function Behaviour(props: { settings: Settings; onChange: () => void }) {
  const [host, call] = [useHost(), useHostCall()];
  const defaults = createLoad(() => call("defaults.read", {}));

  return (
    <>
      <h3>{t("behaviour.title")}</h3>
      <Loaded load={defaults}>
        {(known) => (
          <For each={["autoCompact", "autoRetry"] as const}>
            {(name) => (
              <SwitchRow
                label={t(`behaviour.${name}`)}
                hint={t(`behaviour.${name}.hint`)}
                on={known()[name]}
                onChange={(on) => defaults.after(call("defaults.write", { [name]: on }))}
              />
            )}
          </For>
        )}
      </Loaded>
      <div class="form-row">
        {t("behaviour.enter")}
        <Segmented<Mode>
          label={t("behaviour.enter")}
          values={["steer", "followUp"]}
          value={props.settings.enter}
          name={(mode) => t(`composer.mode.${mode}`)}
          onChange={(enter) => writeSettings(host, { enter }).then(props.onChange, toastProblem)}
        />
      </div>
      <label class="form-row">
        {t("behaviour.preset")}
        <select
          class="field"
          onChange={({ currentTarget: { value } }) =>
            writeSettings(host, { preset: value as Preset }).then(props.onChange, toastProblem)
          }
        >
          <For each={["readOnly", "workspaceWrite", "fullAccess"] as const}>
            {(preset) => (
              <option value={preset} selected={preset === props.settings.preset}>
                {t(`preset.${preset}`)}
              </option>
            )}
          </For>
        </select>
      </label>
    </>
  );
}

export function WhichPi(props: { pi: string; forced?: string; onChange: () => void }) {
  const host = useHost();
  return (
    <label class="form-row" data-wrap>
      <span>
        {t("behaviour.pi")}
        <small>{t(props.forced ? "behaviour.pi.forced" : "behaviour.pi.hint")}</small>
      </span>
      <input
        class="field"
        style={{ flex: "1 1 12rem" }}
        type="text"
        {...literal}
        disabled={Boolean(props.forced)}
        placeholder={t("behaviour.pi.own")}
        value={props.forced ?? props.pi}
        onChange={(event) =>
          writeSettings(host, { pi: event.currentTarget.value.trim() }).then(props.onChange, toastProblem)
        }
      />
    </label>
  );
}
