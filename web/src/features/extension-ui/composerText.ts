import type { ComposerText } from "../../protocol/generated";
import { draftFor } from "../../state/session/draft";
import { stored } from "../../ui/stored";

/** The last text that each session has taken, so that a reload does not take it again. */
const [taken, setTaken] = stored<Record<string, ComposerText | undefined>>("composerTexts", {});

/** An extension's text replaces its earlier one, but never what the user has typed. */
export function takeText(session: string, offer: ComposerText | null) {
  const last = taken()[session];
  if (offer?.id === last?.id) return;
  setTaken((all) => ({ ...all, [session]: offer ? { ...offer } : undefined }));
  if (!offer) return;
  const draft = draftFor(session);
  if (last?.text && draft.text().includes(last.text)) draft.setText(draft.text().replace(last.text, () => offer.text));
  else draft.putBack({ text: offer.text, attachments: [] });
}
