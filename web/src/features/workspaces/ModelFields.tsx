import { Show } from "solid-js";
import { t } from "../../i18n";
import { chat } from "../../state/navigation";
import { Select } from "../../ui/Select";
import { LEVELS, levelName } from "../models/levels";
import type { Editing } from "./DraftForm";

const nameOrDefault = (value: string) => value || t("workspaces.model.default");

export function ModelFields(props: Editing) {
  const { draft, set } = props;
  const options = chat()?.options;
  options?.prefetch();
  const saved = { ...draft.model };
  const nameOf = (provider?: string, id?: string) => [provider, id].filter(Boolean).join("/");
  const models = () => options?.value()?.models ?? [];
  const named = (name: string) => models().find(({ provider, id }) => nameOf(provider, id) === name);
  const chosen = () => nameOf(draft.model.provider, draft.model.model);

  function choose(name: string) {
    const { provider, id } = named(name) ?? (name ? { provider: saved.provider, id: saved.model } : {});
    set("model", { provider, model: id });
  }

  return (
    <>
      <h3>{t("workspaces.model.title")}</h3>
      <Select
        label={t("workspaces.model")}
        name={nameOrDefault}
        values={["", ...models().map(({ provider, id }) => nameOf(provider, id)), nameOf(saved.provider, saved.model)]}
        value={chosen()}
        onChange={choose}
      />
      <Select
        label={t("models.level")}
        name={(level) => nameOrDefault(levelName(level))}
        values={["", ...(named(chosen())?.levels ?? LEVELS)]}
        value={draft.model.thinking ?? ""}
        onChange={(thinking) => set("model", { thinking: thinking || undefined })}
      />
      <Show when={options?.failure()}>{(why) => <small>{why()}</small>}</Show>
    </>
  );
}
