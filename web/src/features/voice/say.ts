// Gives a text to the browser's voice. It needs the Markdown parser, which the first screen does without.
import { locale, t } from "../../i18n";
import { toast } from "../../ui/toast";
import { sentences } from "./sentences";
import { queue, setQueue, silence } from "./speech";
import { voices } from "./support";
import { languageOf } from "./text";

/** A remote voice sends the text to the browser's maker, so one of the device's comes first. */
function voiceFor(language: string) {
  const tag = (voice: SpeechSynthesisVoice) => voice.lang.replace("_", "-");
  const rank = (voice: SpeechSynthesisVoice) =>
    4 * Number(voice.localService) + 2 * Number(tag(voice) === language) + Number(voice.default);
  const fitting = voices().filter((voice) => tag(voice).split("-")[0] === language.split("-")[0]);
  return fitting.sort((a, b) => rank(b) - rank(a))[0] ?? null;
}

export function say(text: string) {
  const [entry, lang, parts] = [{ text }, languageOf(text, locale()), sentences(text)];
  const done = () => setQueue((all) => all.filter((one) => one !== entry));
  function fail({ error }: SpeechSynthesisErrorEvent) {
    if (!queue().includes(entry)) return;
    done();
    if (error === "canceled" || error === "interrupted") return;
    // A page that has not been touched yet may not speak, and the button is that touch.
    const offer = { label: t("voice.read"), run: async () => readAloud(text) };
    toast(t("voice.unsaid", { text: text.slice(0, 300) }), "warning", offer);
  }
  if (parts.length > 0) setQueue((all) => [...all, entry]);
  for (const [index, part] of parts.entries()) {
    const onend = index === parts.length - 1 ? done : null;
    const settings = { lang, voice: voiceFor(lang), onend, onerror: fail };
    speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(part), settings));
  }
}

export function readAloud(text: string) {
  silence();
  say(text);
}
