import { For, Show } from "solid-js";
import { t } from "../../i18n";
import { canPerform, perform } from "../../state/actions";
import { closeOverlay } from "../../state/overlay";
import type { Chat } from "../../state/session/chat";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { formatCost, formatNumber } from "../../ui/format";
import { describeContext, totalTokens } from "./ModelBar";

export function UsageView(props: { chat: Chat }) {
  function rows(): [name: string, value: string][] {
    const view = props.chat.session()?.view;
    if (!view) return [];
    const kinds = ["input", "output", "cacheRead", "cacheWrite"] as const;
    return [
      [t("usage.cost"), formatCost(view.usage.cost)],
      [t("limit.title"), view.spendingLimit === null ? t("limit.none") : formatCost(view.spendingLimit)],
      [t("usage.context"), describeContext(view)],
      ...kinds.map((kind): [string, string] => [t(`usage.${kind}`), formatNumber(view.usage[kind])]),
      [t("usage.total"), formatNumber(totalTokens(view))],
      [t("usage.folder"), view.cwd],
      [t("usage.id"), view.id],
    ];
  }
  return (
    <Form title={t("usage.title")} onClose={closeOverlay}>
      <dl>
        <For each={rows()}>
          {([name, value]) => (
            <>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </>
          )}
        </For>
      </dl>
      <div class="form-row" data-end>
        <Show when={canPerform("timeline")}>
          <Button onClick={() => perform("timeline")}>{t("timeline.title")}</Button>
        </Show>
        <Button onClick={() => perform("limit")}>{t("action.limit")}</Button>
      </div>
    </Form>
  );
}
