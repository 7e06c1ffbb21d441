import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import { closeOverlay } from "../../state/overlay";
import type { Chat } from "../../state/session/chat";
import { Ask } from "../../ui/Ask";
import { formatCost } from "../../ui/format";

/** `dollars` is what followed the slash command. */
export function Limit(props: { chat: Chat; dollars: string }) {
  const view = props.chat.session()?.view;
  const spent = view?.state === "held" && view.problem?.code === "spent";
  const cost = view?.usage.cost ?? 0;

  async function save(value: string) {
    const session = await props.chat.id;
    await call("session.setSpendingLimit", { session, dollars: value ? Number(value) : null });
    if (spent) await call("session.retry", { session });
  }

  return (
    <Ask
      title={t("limit.title")}
      text={t("limit.hint", { cost: formatCost(cost) })}
      label={t("limit.dollars")}
      value={props.dollars.replace("$", "") || String(view?.spendingLimit ?? "")}
      field={{
        type: "number",
        step: "any",
        min: (Math.floor(spent ? cost * 100 : 0) + 1) / 100,
        placeholder: t("limit.none"),
      }}
      verb={spent ? t("limit.goOn") : undefined}
      save={save}
      onClose={closeOverlay}
    />
  );
}
