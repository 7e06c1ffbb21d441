import Brain from "lucide-solid/icons/brain";
import ChevronDown from "lucide-solid/icons/chevron-down";
import { createEffect, Show } from "solid-js";
import { t } from "../../i18n";
import type { Snapshot } from "../../protocol/generated";
import { perform } from "../../state/actions";
import type { Chat } from "../../state/session/chat";
import { Button } from "../../ui/Button";
import { formatCost, formatTokens } from "../../ui/format";
import { PresetButton } from "../safety/PresetButton";
import { currentModel, factsOf, rememberModel } from "./choose";
import { levelName } from "./levels";
import "./models.css";

export const totalTokens = ({ usage }: Snapshot) => usage.input + usage.output + usage.cacheRead + usage.cacheWrite;

const windowOf = (view: Snapshot) => view.contextWindow ?? factsOf(view.model)?.contextWindow;

export function describeContext(view: Snapshot): string {
  const [used, size] = [formatTokens(view.usage.context), windowOf(view)];
  return size ? t("usage.of", { used, window: formatTokens(size) }) : used;
}

function Usage(props: { view: Snapshot }) {
  const percent = () => Math.min(100, (100 * props.view.usage.context) / (windowOf(props.view) || Infinity));
  const context = () => t("usage.contextIs", { size: describeContext(props.view) });
  function cost() {
    const [used, limit] = [formatCost(props.view.usage.cost), props.view.spendingLimit];
    return limit === null ? used : t("limit.of", { used, limit: formatCost(limit) });
  }
  return (
    <Button variant="ghost" class="usage" title={t("action.usage")} onClick={() => perform("usage")}>
      <Show when={totalTokens(props.view) > 0}>
        <span class="usage-tokens">{t("usage.tokens", { count: formatTokens(totalTokens(props.view)) })}</span>
        <span>{cost()}</span>
      </Show>
      <span class="usage-context" title={context()}>
        <svg viewBox="0 0 16 16" role="img" aria-label={context()} data-full={percent() >= 80 ? "" : undefined}>
          <circle cx="8" cy="8" r="6" />
          <circle cx="8" cy="8" r="6" pathLength="100" stroke-dasharray={`${percent()} 100`} />
        </svg>
        <Show when={props.view.usage.context > 0}>
          {windowOf(props.view) ? `${Math.round(percent())}%` : formatTokens(props.view.usage.context)}
        </Show>
      </span>
    </Button>
  );
}

/** The line under the box: model, thinking level, preset, cost and context. */
export function ModelBar(props: { chat: Chat }) {
  const view = () => props.chat.session()?.view;
  const none = () => props.chat.options.value()?.models.length === 0;
  createEffect(() => {
    const current = currentModel(props.chat);
    if (current) rememberModel(current);
  });
  const model = () => (none() ? undefined : (factsOf(view()?.model)?.name ?? view()?.model?.id));
  return (
    <div class="model-bar">
      <Button
        id="model-button"
        variant="ghost"
        aria-label={model() ? t("models.modelIs", { name: model() ?? "" }) : undefined}
        onClick={() => perform("model")}
      >
        <span class="truncate">{model() ?? t("models.model")}</span>
        <ChevronDown />
      </Button>
      <Show when={model() && view()?.thinking}>
        {(level) => (
          <Button
            id="thinking-button"
            variant="ghost"
            icon={Brain}
            title={t("models.level")}
            aria-label={t("models.levelIs", { level: levelName(level()) })}
            onClick={() => perform("thinking")}
          >
            {levelName(level())}
          </Button>
        )}
      </Show>
      <Show when={props.chat.session()?.loaded() && view()}>{(view) => <PresetButton safety={view().safety} />}</Show>
      <Show when={view()}>{(view) => <Usage view={view()} />}</Show>
    </div>
  );
}
