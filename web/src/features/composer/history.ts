import type { Chat } from "../../state/session/chat";
import { stored } from "../../ui/stored";

const KEPT = 50;
const LONGEST_KEPT = 10_000;

/** What was typed, newest first. A transcript lacks commands, and has templates already expanded. */
const [recent, update] = stored<{ session: string; text: string }[]>("history", []);

export function remember(session: string, text: string) {
  if (text && text.length <= LONGEST_KEPT) update((all) => [{ session, text }, ...all].slice(0, KEPT));
}

/** Newest first: this session's prompts, then those of other sessions. */
function earlierPrompts(chat: Chat): string[] {
  const view = chat.session()?.view;
  const typedHere = recent().filter(({ session }) => session === view?.id);
  const inTranscript = view?.items.filter(({ kind }) => kind === "user").reverse() ?? [];
  return [...new Set([...typedHere, ...inTranscript, ...recent()].map(({ text }) => text))].filter(Boolean);
}

/** Handles Up and Down, and is true if it took the key. It never replaces a text that would be lost. */
export function recall(chat: Chat, event: KeyboardEvent, box: HTMLTextAreaElement): boolean {
  const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
  if (!step || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return false;
  const passed = step > 0 ? box.value.slice(0, box.selectionStart) : box.value.slice(box.selectionEnd);
  const prompts = ["", ...earlierPrompts(chat)];
  const index = prompts.indexOf(box.value);
  const text = prompts[index + step];
  if (index < 0 || text === undefined || passed.includes("\n")) return false;
  chat.draft().setText(text);
  const caret = step > 0 && text.includes("\n") ? 0 : text.length;
  box.setSelectionRange(caret, caret);
  return true;
}
