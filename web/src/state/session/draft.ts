import { createSignal } from "solid-js";
import type { Attachment, PickedElement } from "../../protocol/generated";
import { hostOf } from "../../protocol/hosts";
import { stored } from "../../ui/stored";

/** `key` says which element of which capture it is. */
export type Picked = PickedElement & { key: string; label: string; url: string; workspace: string };

/** The thumbnail is a data URL. With `element`, it is the crop of that. */
export type Attached = Attachment & { thumbnail?: string; element?: Picked };
export type Message = { text: string; attachments: Attached[] };
export type Uploading = { name: string; progress: () => number; done: Promise<boolean>; cancel: () => void };
export type Draft = ReturnType<typeof createDraft>;

const nothing: Message = { text: "", attachments: [] };
const drafts = new Map<string, Draft>();

function createDraft(session: string) {
  const [message, update] = stored(`draft/${session}`, nothing);
  const [uploads, setUploads] = createSignal<Uploading[]>([]);
  return {
    /** Where its attachments are stored. */
    host: hostOf(session),
    text: () => message().text,
    attachments: () => message().attachments,
    uploads,
    setUploads,
    setText: (text: string) => update((old) => ({ ...old, text })),
    attach: (added: Attached) => update((old) => ({ ...old, attachments: [...old.attachments, added] })),
    detach: (id: string) => update((old) => ({ ...old, attachments: old.attachments.filter((one) => one.id !== id) })),
    illustrate: (id: string, thumbnail: string) =>
      update((old) => ({
        ...old,
        attachments: old.attachments.map((one) => (one.id === id ? { ...one, thumbnail } : one)),
      })),

    /** Empties the draft and returns what it held. */
    take(): Message {
      const taken = message();
      update(() => nothing);
      return taken;
    },

    /** Puts a message in front of whatever has been typed since. */
    putBack({ text, attachments }: Message) {
      update((old) => ({
        text: [text, old.text].filter(Boolean).join("\n\n"),
        attachments: [...attachments, ...old.attachments],
      }));
    },
  };
}

export function draftFor(session: string): Draft {
  const draft = drafts.get(session) ?? createDraft(session);
  drafts.set(session, draft);
  return draft;
}

/** The draft of a chat that has no session yet. Each workspace has its own, so that no text crosses over. */
export const unplacedDraft = (workspace = "") => draftFor(workspace && `new/${workspace}`);
