import { createSignal } from "solid-js";
import { call } from "../../protocol/connection";
import type { Chat } from "../../state/session/chat";
import type { Choice } from "../../ui/Listbox";

export type Mentions = ReturnType<typeof createMentions>;

/** Offers files for the `@word` before the caret. */
export function createMentions(chat: Chat, box: () => HTMLTextAreaElement) {
  const [choices, setChoices] = createSignal<Choice[]>([]);
  let latest = 0;
  const typed = () => /(?:^|\s)@(\S*)$/.exec(box().value.slice(0, box().selectionStart).slice(-200))?.[1];

  function close() {
    latest++;
    setChoices([]);
  }

  function insert(path: string) {
    const [word, end] = [typed(), box().selectionStart];
    close();
    // The caret has moved away.
    if (word === undefined) return;
    box().setRangeText(/\s/.test(path) ? `"${path}" ` : `${path} `, end - word.length, end, "end");
    chat.draft().setText(box().value);
  }

  async function onInput() {
    const [query, workspace] = [typed(), chat.session()?.view.workspace];
    if (query === undefined || !workspace) return close();
    const turn = ++latest;
    // Without an answer there is no list, and the word stays as it was typed.
    const { paths } = await call("file.find", { workspace, query, limit: 20 }).catch(() => ({ paths: [] }));
    if (turn === latest) setChoices(paths.map(({ path }) => ({ label: path, pick: () => insert(path) })));
  }

  return { choices, onInput, close };
}
