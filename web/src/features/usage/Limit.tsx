import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import { closeOverlay } from "../../state/overlay";
import type { Chat } from "../../state/session/chat";
import { Ask } from "../../ui/Ask";
import { formatCost } from "../../ui/format";
import { toast } from "../../ui/toast";

function limitOf(chat: Chat) {
  const view = chat.session()?.view;
  const spent = view?.state === "held" && view.problem?.code === "spent";
  const cost = view?.usage.cost ?? 0;
  const least = (Math.floor(spent ? cost * 100 : 0) + 1) / 100;

  async function save(dollars: number | null) {
    const session = await chat.id;
    await call("session.setSpendingLimit", { session, dollars });
    if (spent) await call("session.retry", { session });
  }

  return { now: view?.spendingLimit, spent, cost, least, save };
}

/** `typed` is what followed the slash command. */
export async function setLimit(chat: Chat, typed: string) {
  const { least, save } = limitOf(chat);
  const dollars = Number(typed.replace("$", ""));
  if (!Number.isFinite(dollars) || dollars < least) throw new Error(t("limit.bad", { least: formatCost(least) }));
  await save(dollars);
  toast(t("limit.set", { limit: formatCost(dollars) }));
}

export function Limit(props: { chat: Chat }) {
  const { now, spent, cost, least, save } = limitOf(props.chat);
  return (
    <Ask
      title={t("limit.title")}
      text={t("limit.hint", { cost: formatCost(cost) })}
      label={t("limit.dollars")}
      // A limit that has been reached cannot be saved again.
      value={String(spent ? Math.ceil(cost * 200) / 100 : (now ?? ""))}
      field={{ type: "number", step: "any", min: least, placeholder: t("limit.none") }}
      verb={spent ? t("limit.goOn") : undefined}
      save={(value) => save(value ? Number(value) : null)}
      onClose={closeOverlay}
    />
  );
}
