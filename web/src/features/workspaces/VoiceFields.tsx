import { For } from "solid-js";
import { t } from "../../i18n";
import type { Editing } from "./DraftForm";

export function VoiceFields(props: Editing) {
  return (
    <>
      <h3>{t("voice.title")}</h3>
      <For each={["input", "output"] as const}>
        {(part) => (
          <label class="form-row">
            <span>
              {t(`voice.${part}`)}
              <small>{t(`voice.workspace.${part}`)}</small>
            </span>
            <input
              type="checkbox"
              checked={props.draft.voice[part] ?? true}
              onChange={(event) => props.set("voice", part, event.currentTarget.checked)}
            />
          </label>
        )}
      </For>
    </>
  );
}
