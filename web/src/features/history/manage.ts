import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import { drawerOpen, setDrawerOpen } from "../../state/layout";
import { closeTab, sessionId, showSession } from "../../state/navigation";
import { toast } from "../../ui/toast";
import { mark } from "./marks";

export type Named = { id: string; title: string };

function named({ title }: Named) {
  const letters = [...(title || t("frame.untitled"))];
  return { title: letters.length > 48 ? `${letters.slice(0, 47).join("")}…` : letters.join("") };
}

export const restore = (session: string) => call("session.restore", { session });

export async function remove(session: Named) {
  const { id } = session;
  const text = t("history.deleted", named(session));
  await call("session.delete", { session: id });
  const [shown, drawer] = [id === sessionId(), drawerOpen()];
  closeTab(id);
  setDrawerOpen(drawer);
  toast(text, "info", { label: t("history.undo"), run: () => restore(id).then(() => shown && showSession(id)) });
}

export async function archive(session: Named, archived: boolean) {
  await mark(session.id, { archived });
  const undo = { label: t("history.undo"), run: () => mark(session.id, { archived: !archived }) };
  toast(t(archived ? "history.archived" : "history.unarchived", named(session)), "info", undo);
}
