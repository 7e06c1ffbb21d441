import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { Rewind } from "../../protocol/generated";
import { draftFor } from "../../state/session/draft";
import type { SessionStore } from "../../state/session/store";
import { touch } from "../../ui/media";
import { toast } from "../../ui/toast";
import { undoRound } from "../changes/undo";
import { move, takeBack } from "./branch";
import { countFiles } from "./count";
import "../../i18n/later";

/** Rewinds, and offers the redo. With conflicts in what it returns, nothing has changed. */
export async function rewind(store: SessionStore, asked: Omit<Rewind, "session">) {
  const { id: session, workspace, items } = store.view;
  // A notice may be in no file, so Pi cannot move to it.
  const tip = {
    item: items.findLast(({ kind }) => kind !== "notice")?.id ?? asked.item,
    tip: items.at(-1)?.kind === "notice",
  };
  const draft = draftFor(session);
  const typed = draft.text();

  const rewound = await call("session.rewind", { session, ...asked });
  if (rewound.conflicts.length > 0) return rewound;
  const { round, files, attachments } = rewound;
  const arrived = asked.conversation && takeBack(store, asked.item, rewound);
  const returned = draft.text();

  async function redo() {
    // An undo of that would leave the conversation out.
    if (round && !(await undoRound(workspace, round, true, !asked.conversation))) return;
    if (!asked.conversation) return;
    await move(store, tip);
    if (!touch()) document.getElementById("message")?.focus();
    // The message is in the conversation again, unless the user has made another of it.
    if (draft.text() !== returned) return;
    draft.setText(typed);
    for (const { id } of attachments) draft.detach(id);
  }

  const went = asked.conversation ? (round ? "both" : "conversation") : round ? "files" : "nothing";
  const offer = went === "nothing" ? undefined : { label: t("undo.redo"), run: redo };
  await arrived;
  toast(t(`rewind.done.${went}`, { files: countFiles(files.length) }), "info", offer);
  return rewound;
}
