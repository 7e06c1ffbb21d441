import { For } from "solid-js";
import { t } from "../../i18n";
import { SwitchRow } from "../../ui/SwitchRow";
import type { Editing } from "./DraftForm";

export function VoiceFields(props: Editing) {
  return (
    <>
      <h3>{t("voice.title")}</h3>
      <For each={["input", "output"] as const}>
        {(part) => (
          <SwitchRow
            label={t(`voice.${part}`)}
            hint={t(`voice.workspace.${part}`)}
            on={props.draft.voice[part] ?? true}
            onChange={(on) => props.set("voice", part, on)}
          />
        )}
      </For>
    </>
  );
}
