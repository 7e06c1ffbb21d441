import ChevronLeft from "lucide-solid/icons/chevron-left";
import { createSignal } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { Model } from "../../protocol/generated";
import { closeOverlay, closing } from "../../state/overlay";
import type { Chat } from "../../state/session/chat";
import { Button } from "../../ui/Button";
import { formatTokens } from "../../ui/format";
import type { Choice } from "../../ui/Listbox";
import { Picker, search } from "../../ui/Picker";
import { currentModel, isModel, setModel } from "./choose";
import { createMarks, SaveDefault } from "./defaults";
import { levelName } from "./levels";

async function retryWith(chat: Chat, { provider, id }: Model) {
  await call("session.retry", { session: await chat.id, model: { provider, id } });
}

function status({ options }: Chat): string | undefined {
  const models = options.value()?.models;
  if (!models) return options.failure() ?? t("models.starting");
  return models.length === 0 ? t("models.noProvider") : undefined;
}

function footer(chat: Chat) {
  const model = currentModel(chat);
  return model && <SaveDefault chat={chat} model={{ provider: model.provider, id: model.id }} />;
}

/** Providers first, if there are several, then one provider's models. A search at the first level finds any model. */
export function ModelPicker(props: { chat: Chat; query: string; retry?: boolean }) {
  const [query, setQuery] = createSignal(props.query);
  const [provider, setProvider] = createSignal<string>();
  props.chat.options.prefetch();
  const mark = createMarks();
  const models = () => props.chat.options.value()?.models ?? [];
  const providers = () => [...new Set(models().map((model) => model.provider))];
  const modelsOf = (name: string) => models().filter((model) => model.provider === name);
  const running = () => props.chat.session()?.view.model;

  const modelChoice = (model: Model): Choice => ({
    label: model.name,
    detail: provider() ? (model.id === model.name ? "" : model.id) : `${model.provider}/${model.id}`,
    aside: formatTokens(model.contextWindow),
    note: mark((it) => it.provider === model.provider && it.model === model.id),
    current: isModel(model, running()),
    pick: closing(() => (props.retry ? retryWith : setModel)(props.chat, model)),
  });

  function providerChoice(name: string): Choice {
    const count = modelsOf(name).length;
    return {
      label: name,
      aside: t(count === 1 ? "models.one" : "models.many", { count }),
      note: mark((it) => it.provider === name),
      current: name === running()?.provider,
      pick: () => setProvider(name),
    };
  }

  function choices(): Choice[] {
    const chosen = provider();
    if (chosen) return search(modelsOf(chosen).map(modelChoice), query());
    if (query()) return search(models().map(modelChoice), query());
    return providers().length === 1 ? models().map(modelChoice) : providers().map(providerChoice);
  }

  function changeLevel(event: KeyboardEvent, active: Choice | undefined) {
    if (query()) return;
    if (event.key === "ArrowLeft" || event.key === "Backspace") setProvider();
    if (event.key === "ArrowRight" && !provider() && providers().length > 1) active?.pick();
  }

  const back = () => (
    <Button
      icon={ChevronLeft}
      label={t("models.providers")}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => setProvider()}
    />
  );
  return (
    <Picker
      label={t(props.retry ? "action.retryWith" : "action.model")}
      placeholder={provider() ? t("models.searchIn", { provider: provider() ?? "" }) : t("models.search")}
      anchor={document.querySelector(props.retry ? ".chat .retry-with" : "#model-button")}
      lead={provider() ? back() : undefined}
      query={query()}
      onQuery={setQuery}
      choices={choices()}
      status={status(props.chat)}
      footer={props.retry ? undefined : footer(props.chat)}
      onKeyDown={changeLevel}
      onClose={closeOverlay}
    />
  );
}

export function ThinkingPicker(props: { chat: Chat }) {
  const [query, setQuery] = createSignal("");
  props.chat.options.prefetch();
  const mark = createMarks();
  const levels = (): Choice[] =>
    (currentModel(props.chat)?.levels ?? []).map((thinking) => ({
      label: levelName(thinking),
      note: mark((it) => it.thinking === thinking),
      current: thinking === props.chat.session()?.view.thinking,
      pick: closing(async () => call("session.setModel", { session: await props.chat.id, thinking })),
    }));
  return (
    <Picker
      label={t("action.thinking")}
      placeholder={t("models.level")}
      anchor={document.getElementById("thinking-button")}
      query={query()}
      onQuery={setQuery}
      choices={search(levels(), query())}
      status={status(props.chat) ?? (levels().length === 1 ? t("models.oneLevel") : undefined)}
      footer={footer(props.chat)}
      onClose={closeOverlay}
    />
  );
}
