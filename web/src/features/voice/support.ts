// Whether voice can be used here, and if not, why.
import { createSignal } from "solid-js";
import type { Key } from "../../i18n";
import { workspace } from "../../state/navigation";

type Wanted = { langs: string[]; processLocally: boolean };

/** TypeScript has no type for it yet. */
export type Recognition = {
  lang: string;
  continuous: boolean;
  interimResults: boolean;
  processLocally?: boolean;
  onresult: ((event: SpeechRecognitionEvent) => void) | null;
  onerror: ((event: SpeechRecognitionErrorEvent) => void) | null;
  onend: (() => void) | null;
  start(): void;
  stop(): void;
  abort(): void;
};

type Recognizer = {
  new (): Recognition;
  available?(wanted: Wanted): Promise<"available" | "downloadable" | "downloading" | "unavailable">;
  install?(wanted: Wanted): Promise<boolean>;
};

const page = window as Partial<{
  SpeechRecognition: Recognizer;
  webkitSpeechRecognition: Recognizer;
  speechSynthesis: SpeechSynthesis;
}>;

export const Recognizer = page.SpeechRecognition ?? page.webkitSpeechRecognition;

/** Most browsers list them only after a moment. */
const [voices, setVoices] = createSignal(page.speechSynthesis?.getVoices() ?? []);
page.speechSynthesis?.addEventListener("voiceschanged", () => setVoices(speechSynthesis.getVoices()));

export { voices };

/** A desktop editor keeps it from its side bar. Only Chromium tells. */
const { featurePolicy } = document as { featurePolicy?: { allowsFeature(name: string): boolean } };
const isMicrophoneBarred = featurePolicy?.allowsFeature("microphone") === false;

export function whyHidden(what: "input" | "output"): Key | undefined {
  if (what === "output" && voices().length === 0) return "voice.output.needBrowser";
  if (what === "input" && !Recognizer) return "voice.input.needBrowser";
  if (what === "input" && !isSecureContext) return "voice.input.needHttps";
  if (what === "input" && isMicrophoneBarred) return "voice.input.barred";
  return workspace()?.voice[what] === false ? "voice.offHere" : undefined;
}
