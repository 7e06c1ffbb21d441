// Decides what a draft is (a shell command, a slash command or a prompt) and hands it on.
import { createSignal } from "solid-js";
import { call } from "../../protocol/connection";
import type { Mode } from "../../protocol/generated";
import type { Chat } from "../../state/session/chat";
import { toastProblem } from "../../ui/toast";
import { currentModel } from "../models/choose";
import { actionFor, parseCommand, terminalCommands } from "./commands";
import { remember } from "./history";
import { sendPrompt } from "./outbox";
import { spellOut } from "./picked";

/** Why the draft is still in the box. */
type Objection = { type: "terminal" | "unknown"; name: string; mode: Mode };

export function createSubmit(chat: Chat) {
  /** True while a draft waits for its session, its uploads or Pi's list of commands. */
  const [waiting, setWaiting] = createSignal(false);
  const [objection, setObjection] = createSignal<Objection>();

  async function after<T>(work: Promise<T>): Promise<T> {
    setWaiting(true);
    return work.finally(() => setWaiting(false));
  }

  /** Runs a command in place of a prompt. Attachments stay, and so does the text if it fails. */
  async function command(session: string, text: string, run: () => unknown) {
    const draft = chat.draft();
    draft.setText("");
    remember(session, text);
    try {
      await run();
    } catch (problem) {
      draft.putBack({ text, attachments: [] });
      throw problem;
    }
  }

  async function isOffered(name: string): Promise<boolean> {
    const has = (options = chat.options.value()) => options?.commands.some((one) => one.name === name) ?? false;
    return has() || has(await after(chat.options.refresh()));
  }

  async function dispatch(mode: Mode, confirmed: boolean) {
    const session = chat.session()?.view.id ?? (await after(chat.id));
    const draft = chat.draft();
    const text = draft.text().trim();

    const [, bangs, shell] = text.match(/^(!!?)\s*(.*)$/s) ?? [];
    if (bangs) {
      if (!shell) return;
      chat.used = true;
      return command(session, text, () => call("session.shell", { session, command: shell, private: bangs === "!!" }));
    }

    const { name, argument } = parseCommand(text) ?? {};
    const action = name && actionFor(name);
    if (action) return command(session, text, () => action.run(argument));
    if (name && terminalCommands.includes(name)) return setObjection({ type: "terminal", name, mode });
    if (name && !confirmed && !(await isOffered(name))) return setObjection({ type: "unknown", name, mode });

    const uploads = draft.uploads().map(({ done }) => done);
    if (uploads.length > 0 && (await after(Promise.all(uploads))).includes(false)) return;
    if (!text && draft.attachments().length === 0) return;
    // Whether the model gets the crops depends on what it can see. A Pi that does not start says so in the run.
    if (draft.attachments().some(({ element }) => element)) await after(chat.options.load()).catch(() => {});
    chat.used = true;
    remember(session, text);
    sendPrompt(session, spellOut({ ...draft.take(), text }, currentModel(chat)?.images !== false), mode);
  }

  function submit(mode: Mode, confirmed = false) {
    if (waiting()) return;
    setObjection();
    dispatch(mode, confirmed).catch(toastProblem);
  }

  return { submit, waiting, objection, clearObjection: () => setObjection() };
}
