import { For } from "solid-js";
import { t } from "../../i18n";
import type { WriteSettings } from "../../protocol/generated";
import { useHostCall } from "../../state/hostScope";
import { createLoad, Loaded } from "../../ui/Loaded";
import { toastProblem } from "../../ui/toast";
import { Behaviour, WhichPi } from "./Behaviour";
import { Updates } from "./Updates";

export function General() {
  const call = useHostCall();
  const hub = createLoad(() => Promise.all([call("settings.read", {}), call("hub.version", {})]));

  function write(name: keyof WriteSettings, input: HTMLInputElement) {
    if (input.reportValidity()) call("settings.write", { [name]: input.valueAsNumber }).catch(toastProblem);
  }

  return (
    <Loaded load={hub}>
      {(known) => (
        <>
          <Behaviour settings={known()[0]} onChange={hub.reload} />
          <h3>{t("settings.processes")}</h3>
          <WhichPi pi={known()[0].pi} forced={known()[1].forcedPi} onChange={hub.reload} />
          <For each={["idleMinutes", "maxIdle", "compactionMinutes"] as const}>
            {(name) => (
              <label class="form-row">
                <span>
                  {t(`settings.${name}`)}
                  <small>{t(`settings.${name}.hint`)}</small>
                </span>
                <input
                  class="field"
                  type="number"
                  min={name === "compactionMinutes" ? 1 : 0}
                  required
                  value={known()[0][name]}
                  onChange={(event) => write(name, event.currentTarget)}
                />
              </label>
            )}
          </For>
          <h3>{t("rewind.history")}</h3>
          <label class="form-row">
            <span>
              {t("rewind.megabytes")}
              <small>{t("rewind.megabytes.hint")}</small>
            </span>
            <input
              class="field"
              type="number"
              min={1}
              required
              value={known()[0].roundsMegabytes}
              onChange={(event) => write("roundsMegabytes", event.currentTarget)}
            />
          </label>
          <h3>{t("settings.versions")}</h3>
          <dl>
            <For each={["piazza", "pi", "runtime"] as const}>
              {(name) => (
                <>
                  <dt>{t(`settings.version.${name}`)}</dt>
                  <dd>{known()[1][name] ?? t("settings.version.unknown")}</dd>
                </>
              )}
            </For>
          </dl>
          <Updates />
        </>
      )}
    </Loaded>
  );
}
