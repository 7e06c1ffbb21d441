// Speech into a draft, by the browser's own recognition.
import { createSignal } from "solid-js";
import { type Key, locale, t } from "../../i18n";
import type { Chat } from "../../state/session/chat";
import { toast } from "../../ui/toast";
import { silence } from "./speech";
import { type Recognition, Recognizer } from "./support";
import { join, spokenTag } from "./text";

const errors: Record<string, Key> = {
  "not-allowed": "voice.error.blocked",
  "service-not-allowed": "voice.error.blocked",
  "audio-capture": "voice.error.microphone",
  "no-speech": "voice.error.silence",
  network: "voice.error.network",
  "language-not-supported": "voice.error.language",
};

const [dictation, setDictation] = createSignal<"preparing" | "downloading" | "local" | "remote">();

export { dictation };

/** `written` is the draft as dictation last left it. */
let current: { recognition: Recognition; written?: string } | undefined;

/** Ends it, and takes no more words. */
export function abortDictation() {
  const ended = current;
  current = undefined;
  setDictation();
  ended?.recognition.abort();
}

/** Later words would overwrite what the user has typed, or bring back what they have sent. */
export function noteDraft(text: string) {
  if (current?.written !== undefined && current.written !== text) abortDictation();
}

function listen(own: NonNullable<typeof current>, chat: Chat, lang: string, processLocally: boolean) {
  const { recognition } = own;
  const text = chat.draft().text();
  const box = document.querySelector<HTMLTextAreaElement>("#message");
  const caret = box?.selectionEnd ?? text.length;
  own.written = text;
  // Android repeats its earlier results when it goes on after a pause.
  const continuous = !navigator.userAgent.includes("Android");
  Object.assign(recognition, { lang, processLocally, continuous, interimResults: true });
  recognition.onresult = ({ results }) => {
    if (current !== own) return;
    const heard = Array.from(results, (result) => result[0]?.transcript.trim() ?? "");
    const start = heard.reduce(join, text.slice(0, caret));
    own.written = join(start, text.slice(caret));
    chat.draft().setText(own.written);
    box?.setSelectionRange(start.length, start.length);
  };
  recognition.onerror = ({ error }) => {
    if (current === own && error !== "aborted")
      toast(t(errors[error] ?? "voice.error.other", { reason: error }), "warning");
  };
  recognition.onend = () => current === own && abortDictation();
  silence();
  recognition.start();
  setDictation(processLocally ? "local" : "remote");
}

async function dictate(chat: Chat, mayStayLocal: boolean) {
  if (!Recognizer) return;
  abortDictation();
  const [own, lang] = [{ recognition: new Recognizer() }, spokenTag(locale())];
  const wanted = { langs: [lang], processLocally: true };
  current = own;
  setDictation("preparing");
  const offered = mayStayLocal && (await Recognizer.available?.(wanted).catch(() => undefined));
  let isLocal = offered === "available";
  if (current === own && (offered === "downloadable" || offered === "downloading")) {
    setDictation("downloading");
    isLocal = (await Recognizer.install?.(wanted).catch(() => false)) ?? false;
    if (current === own && !isLocal) {
      abortDictation();
      toast(t("voice.noModel"), "warning", { label: t("voice.useService"), run: () => dictate(chat, false) });
    }
  }
  if (current === own) listen(own, chat, lang, isLocal);
}

export async function toggleDictation(chat: Chat) {
  if (!current) return dictate(chat, true);
  // The last words come after a stop.
  if (current.written === undefined) abortDictation();
  else current.recognition.stop();
}
