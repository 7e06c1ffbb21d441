import { Show } from "solid-js";
import { t } from "../../i18n";
import type { Safety } from "../../protocol/generated";
import { perform } from "../../state/actions";
import { Button } from "../../ui/Button";
import { countTools, presetIcons } from "./preset";

export function PresetButton(props: { safety: Safety }) {
  const name = () => t(`preset.${props.safety.preset}`);
  const tools = () => (props.safety.tools ? ` · ${countTools(props.safety.tools)}` : "");
  return (
    <Button
      id="preset-button"
      variant="ghost"
      icon={presetIcons[props.safety.preset]}
      data-preset={props.safety.preset}
      title={t(`preset.${props.safety.preset}.note`)}
      aria-label={t("preset.is", { name: name() + tools() })}
      onClick={() => perform("preset")}
    >
      <span>
        {name()}
        <Show when={tools()}>
          <span class="preset-tools">{tools()}</span>
        </Show>
      </span>
    </Button>
  );
}
