// Says answers, and what the agent's `speak` tool sends to this page.
import { createSignal } from "solid-js";
import { onNotification } from "../../protocol/connection";
import { whenLoaded } from "../../state/overlay";
import { stored } from "../../ui/stored";
import { voices } from "./support";

export const [agentSpeaks, setAgentSpeaks] = stored("agentSpeaks", true);

/** What this page tells the hub, which picks the one page that speaks. */
export const canSpeak = () => agentSpeaks() && voices().length > 0;

/** The text that is being said, and those that wait. */
export const [queue, setQueue] = createSignal<{ text: string }[]>([]);

export const isSaying = (text?: string) => queue().some((one) => text === undefined || one.text === text);

export function silence() {
  if (!isSaying()) return;
  setQueue([]);
  speechSynthesis.cancel();
}

const withVoice = (act: (voice: typeof import("./say")) => void) => whenLoaded(import("./say"), act);

export const readAloud = (text: string) => withVoice((voice) => voice.readAloud(text));

onNotification(({ method, params }) => method === "session.speech" && withVoice(({ say }) => say(params.text)));
// Some browsers go on speaking after the page has gone.
addEventListener("pagehide", silence);
