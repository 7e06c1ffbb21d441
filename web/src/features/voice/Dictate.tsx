import Mic from "lucide-solid/icons/mic";
import { createEffect, on, onCleanup, Show } from "solid-js";
import { t } from "../../i18n";
import { perform } from "../../state/actions";
import type { Chat } from "../../state/session/chat";
import { Button } from "../../ui/Button";
import { abortDictation, dictation, noteDraft } from "./dictation";
import { whyHidden } from "./support";
import "./voice.css";

function Microphone(props: { chat: Chat }) {
  createEffect(on(() => props.chat.draft().text(), noteDraft));
  // It never listens without this button on the screen.
  onCleanup(abortDictation);
  return (
    <Button
      class="dictate"
      data-on={dictation()}
      icon={Mic}
      label={t(dictation() ? "voice.stopDictation" : "voice.dictate")}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => perform("dictate")}
    />
  );
}

export const Dictate = (props: { chat: Chat }) => (
  <Show when={!whyHidden("input")}>
    <Microphone chat={props.chat} />
  </Show>
);
