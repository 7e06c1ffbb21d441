import Square from "lucide-solid/icons/square";
import Volume from "lucide-solid/icons/volume-2";
import { Show } from "solid-js";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { readAloud } from "./say";
import { isSaying, silence } from "./speech";
import { whyHidden } from "./support";

export function ReadAloud(props: { text: () => string }) {
  const isOn = () => isSaying() && isSaying(props.text());
  return (
    <Show when={!whyHidden("output")}>
      <Button
        class="copy"
        size="small"
        icon={isOn() ? Square : Volume}
        label={t(isOn() ? "voice.stopReading" : "voice.read")}
        onClick={() => (isOn() ? silence() : readAloud(props.text()))}
      />
    </Show>
  );
}
