import { For, Show } from "solid-js";
import { t } from "../../i18n";
import { SwitchRow } from "../../ui/SwitchRow";
import { agentSpeaks, setAgentSpeaks } from "./speech";
import { voices, whyHidden } from "./support";

const parts = ["input", "output"] as const;

export function DeviceVoice() {
  return (
    <>
      <h3>{t("voice.title")}</h3>
      <For each={parts}>
        {(part) => (
          <p>
            {t(`voice.${part}`)}
            <small>{t(whyHidden(part) ?? `voice.${part}.hint`)}</small>
          </p>
        )}
      </For>
      <Show when={voices().length > 0}>
        <SwitchRow
          label={t("voice.agent")}
          hint={t("voice.agent.hint")}
          on={agentSpeaks()}
          onChange={(on) => setAgentSpeaks(() => on)}
        />
      </Show>
    </>
  );
}
