import Wrench from "lucide-solid/icons/wrench";
import { createSignal } from "solid-js";
import { t } from "../../i18n";
import { perform } from "../../state/actions";
import { closeOverlay, closing } from "../../state/overlay";
import type { Chat } from "../../state/session/chat";
import type { Choice } from "../../ui/Listbox";
import { Picker, search } from "../../ui/Picker";
import { countTools, presetIcons, setPreset } from "./preset";

export function PresetPicker(props: { chat: Chat }) {
  const [query, setQuery] = createSignal("");
  const safety = () => props.chat.session()?.view.safety;

  function choices(): Choice[] {
    const tools = safety()?.tools;
    return [
      ...(["readOnly", "workspaceWrite", "fullAccess"] as const).map((preset) => ({
        label: t(`preset.${preset}`),
        note: t(`preset.${preset}.note`),
        icon: presetIcons[preset],
        current: preset === safety()?.preset,
        pick: closing(() => setPreset(props.chat, preset)),
      })),
      {
        label: t("action.tools"),
        aside: tools ? countTools(tools) : t("tools.all"),
        icon: Wrench,
        pick: () => perform("tools"),
      },
    ];
  }

  return (
    <Picker
      label={t("action.preset")}
      placeholder={t("preset.title")}
      anchor={document.getElementById("preset-button")}
      query={query()}
      onQuery={setQuery}
      choices={search(choices(), query())}
      footer={safety()?.noSandbox && `${t("why.noSandbox")} ${safety()?.noSandbox}`}
      onClose={closeOverlay}
    />
  );
}
