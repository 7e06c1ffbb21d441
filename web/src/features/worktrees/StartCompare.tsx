import { createSignal, For, Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { ModelRef } from "../../protocol/generated";
import { closeOverlay, openOverlay } from "../../state/overlay";
import type { Chat } from "../../state/session/chat";
import { loadWorkspaces } from "../../state/workspaces";
import { Confirm } from "../../ui/Ask";
import { createLoad, Loaded } from "../../ui/Loaded";
import { isModel } from "../models/choose";
import { Compare } from "./Compare";
import { SetupField } from "./SetupField";
import { proposedSetup, unsentDraft } from "./start";

const MOST = 8;
/** Fewer models than this need no search. */
const SEARCH_FROM = 7;

/** Asks for one prompt and several models. */
export function StartCompare(props: { workspace: string; chat: Chat }) {
  const { workspace, chat } = props;
  const draft = unsentDraft(workspace);
  const current = chat.session()?.view.model;
  const [prompt, setPrompt] = createSignal(draft?.text() ?? "");
  const [chosen, setChosen] = createSignal<ModelRef[]>(current ? [{ ...current }] : []);
  const [query, setQuery] = createSignal("");
  const [setup, setSetup] = createSignal("");
  const load = createLoad(async () => {
    const [proposed] = await Promise.all([proposedSetup(workspace), chat.options.load()]);
    setSetup(proposed);
    return { proposed };
  });
  const has = (model: ModelRef) => chosen().some((one) => isModel(model, one));
  const models = () => chat.options.value()?.models ?? [];
  const found = () =>
    models().filter(({ name, provider, id }) => `${name} ${provider}/${id}`.toLowerCase().includes(query()));

  function toggle({ provider, id }: ModelRef) {
    const model = { provider, id };
    setChosen((all) => (has(model) ? all.filter((one) => !isModel(model, one)) : [...all, model]));
  }

  async function start() {
    const asked = { prompt: prompt(), models: chosen(), setup: setup().trim() || undefined };
    const [first] = (await call("worktree.create", { workspace, ...asked })).worktrees;
    draft?.setText("");
    await loadWorkspaces();
    openOverlay(() => <Compare group={first?.group ?? ""} />);
    return "stay";
  }

  return (
    <Confirm
      title={t("compare.title")}
      text={t("compare.hint")}
      verb={t("compare.send")}
      disabled={!prompt().trim() || chosen().length < 2}
      act={start}
      onClose={closeOverlay}
    >
      <label class="worktree-field">
        {t("compare.prompt")}
        <textarea
          ref={(field) => queueMicrotask(() => field.focus())}
          class="field"
          rows={4}
          value={prompt()}
          onInput={(event) => setPrompt(event.currentTarget.value)}
        />
      </label>
      <Loaded load={load}>
        {(known) => (
          <>
            <div class="worktree-field">
              <div class="form-row">
                {t("compare.models")}
                <small>{t("compare.chosen", { count: chosen().length, most: MOST })}</small>
              </div>
              <Show when={models().length >= SEARCH_FROM}>
                <input
                  class="field"
                  type="search"
                  aria-label={t("models.search")}
                  placeholder={t("models.search")}
                  onInput={(event) => setQuery(event.currentTarget.value.trim().toLowerCase())}
                />
              </Show>
              <fieldset class="compare-models" aria-label={t("compare.models")}>
                <For each={found()} fallback={<small>{t(query() ? "common.noMatches" : "models.noProvider")}</small>}>
                  {(model) => (
                    <label>
                      <input
                        type="checkbox"
                        checked={has(model)}
                        disabled={!has(model) && chosen().length >= MOST}
                        onChange={() => toggle(model)}
                      />
                      <span class="truncate">{model.name}</span>{" "}
                      <small class="truncate">
                        {model.provider}/{model.id}
                      </small>
                    </label>
                  )}
                </For>
              </fieldset>
            </div>
            <Show when={known().proposed}>
              <SetupField value={setup()} onInput={setSetup} hint={t("worktrees.setup.review")} />
            </Show>
          </>
        )}
      </Loaded>
    </Confirm>
  );
}
