import { createMemo, createSignal } from "solid-js";
import { t } from "../../i18n";
import type { Chat } from "../../state/session/chat";
import { stepThrough } from "../../ui/keys";
import type { Choice } from "../../ui/Listbox";
import { type Suggestion, suggest } from "./commands";
import type { Mentions } from "./mentions";

/** The list that opens while the name of a slash command, or of a file after `@`, is being typed. */
export function createMenu(chat: Chat, mentions: Mentions, submit: () => void) {
  const [active, setActive] = createSignal(0);
  // Typing opens it, so a recalled or restored command does not.
  const [open, setOpen] = createSignal(false);
  const typed = () =>
    chat
      .draft()
      .text()
      .match(/^\/(\S*)$/)?.[1];
  const suggestions = createMemo(() => {
    const name = typed();
    return open() && name !== undefined ? suggest(name, chat.options.value()?.commands ?? []) : [];
  });

  const complete = ({ name }: Suggestion) => chat.draft().setText(`/${name} `);

  /** Pi's commands often take arguments, so one of them runs only once its whole name is there. */
  function choose(suggestion: Suggestion) {
    const ready = !suggestion.source || suggestion.name === typed();
    complete(suggestion);
    if (ready) submit();
  }

  const choices = createMemo((): Choice[] => [
    ...suggestions().map((suggestion) => ({
      label: `/${suggestion.name}`,
      detail: suggestion.description,
      aside: suggestion.source && t(`composer.source.${suggestion.source}`),
      pick: () => choose(suggestion),
    })),
    ...mentions.choices(),
  ]);

  function close() {
    setOpen(false);
    mentions.close();
  }

  /** True if the menu took the key. */
  function onKeyDown(event: KeyboardEvent): boolean {
    const suggestion = suggestions()[active()];
    const choice = choices()[active()];
    if (event.key === "Tab" && event.shiftKey) close();
    if (!choice || event.shiftKey) return false;
    const next = stepThrough(event, active(), choices().length);
    if (next !== undefined) setActive(next);
    else if (event.key === "Tab" && suggestion) complete(suggestion);
    else if (event.key === "Tab" || event.key === "Enter") choice.pick();
    else if (event.key === "Escape") close();
    else return false;
    return true;
  }

  function onInput() {
    setOpen(true);
    setActive(0);
    void mentions.onInput();
  }

  return { choices, active, setActive, onKeyDown, onInput, close };
}
