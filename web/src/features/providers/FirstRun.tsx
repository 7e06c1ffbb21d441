import { createSignal, For, Match, onCleanup, Show, Switch } from "solid-js";
import { host as editor } from "../../host";
import { t } from "../../i18n";
import { useHost, useHostCall } from "../../state/hostScope";
import { openLoaded } from "../../state/overlay";
import "../../i18n/later";
import type { LoginMethod, Model, Provider } from "../../protocol/generated";
import { perform } from "../../state/actions";
import { setBegun } from "../../state/firstRun";
import { openFolder } from "../../state/navigation";
import { writeSettings } from "../../state/preferences";
import type { Chat } from "../../state/session/chat";
import { Button } from "../../ui/Button";
import { takeLostFocus } from "../../ui/focus";
import { formatTokens } from "../../ui/format";
import { Loaded } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { Rows } from "../../ui/Rows";
import { Segmented } from "../../ui/Segmented";
import { toastProblem } from "../../ui/toast";
import { AzureFields } from "../azure/AzureFields";
import { isModel, setModel } from "../models/choose";
import { Heading } from "./Heading";
import { LocalServers } from "./LocalServers";
import { Login } from "./Login";
import { createProviders } from "./list";
import { ProviderList } from "./ProviderList";
import "../../ui/form.css";
import "./providers.css";

/** An editor has its folder already. */
const steps = () => (["provider", "model", "folder"] as const).filter((name) => !editor || name !== "folder");
const MAX_MODELS = 100;

const focusComposer = () => document.getElementById("message")?.focus();

function ProviderStep(props: { id: string | undefined; onChoose: (id?: string) => void }) {
  const load = createProviders();
  const [way, setWay] = createSignal<LoginMethod | "local">("account");
  const all = () => load.value()?.providers ?? [];
  const offer = (provider: Provider) => provider.logins.find(({ method }) => method === way());
  const chosen = () => all().find((provider) => provider.id === props.id);
  return (
    <Loaded load={load}>
      {(list) => (
        <Show when={!chosen()} fallback={<Chosen />}>
          <Show when={list().problem}>{(problem) => <Notice level="error" text={problem()} />}</Show>
          <Segmented<LoginMethod | "local">
            label={t("first.way")}
            values={["account", "key", "local"]}
            value={way()}
            name={(way) => t(`first.way.${way}`)}
            onChange={setWay}
          />
          <Show when={way() !== "local"} fallback={<LocalServers known={all()} />}>
            <ProviderList
              providers={all().filter(offer)}
              describe={(it) => (offer(it)?.label !== it.name && offer(it)?.label) || ""}
              onPick={props.onChoose}
            >
              <Button onClick={() => perform("login")}>{t("first.other")}</Button>
            </ProviderList>
          </Show>
        </Show>
      )}
    </Loaded>
  );

  function Chosen() {
    const provider = chosen();
    const method = provider && offer(provider)?.method;
    const [hasKey, setHasKey] = createSignal(false);
    const end = (isDone: boolean) => (isDone && props.id === NEEDS_MORE ? setHasKey(true) : props.onChoose());
    return (
      method && (
        <>
          <Heading title={provider.name} onBack={() => props.onChoose()} />
          <Show when={!hasKey()} fallback={<AzureFields onSaved={() => props.onChoose()} />}>
            <Login provider={provider} method={method} onEnd={end} />
          </Show>
        </>
      )
    );
  }
}

/** It needs an endpoint besides its key, though its models are on offer with the key alone. */
const NEEDS_MORE = "azure";

function ModelStep(props: { chat: Chat; onPick: () => void }) {
  const call = useHostCall();
  const [query, setQuery] = createSignal("");
  const [busy, setBusy] = createSignal(false);
  const isSuggested = (model: Model) => isModel(model, props.chat.session()?.view.model);
  const found = () =>
    (props.chat.options.value()?.models ?? [])
      .filter(({ provider, id, name }) => `${provider}/${id} ${name}`.toLowerCase().includes(query().toLowerCase()))
      .sort((a, b) => Number(isSuggested(b)) - Number(isSuggested(a)))
      .slice(0, MAX_MODELS);

  async function pick({ provider, id }: Model) {
    if (busy()) return;
    setBusy(true);
    await setModel(props.chat, { provider, id })
      .then(() => call("defaults.write", { model: { provider, id } }))
      .then(props.onPick, toastProblem);
    setBusy(false);
  }

  return (
    <>
      <input
        ref={takeLostFocus}
        class="field"
        type="text"
        autocomplete="off"
        aria-label={t("models.search")}
        placeholder={t("models.search")}
        onInput={(event) => setQuery(event.currentTarget.value)}
      />
      <div class="provider-list" aria-busy={busy()}>
        <Rows label={t("providers.models")} each={found()} empty={t("common.noMatches")}>
          {(model) => (
            <button type="button" onClick={() => pick(model)}>
              <span>
                {model.name} <small>{`${model.provider}/${model.id}`}</small>
              </span>
              <small>{formatTokens(model.contextWindow)}</small>
            </button>
          )}
        </Rows>
      </div>
    </>
  );
}

const finish = (host: string) => writeSettings(host, { firstRun: "done" }).then(focusComposer);

function FolderStep(props: { chat: Chat }) {
  const host = useHost();
  async function take(path?: string) {
    if (path) await openFolder(path, host);
    await finish(host);
  }
  const purpose = { label: t("workspaces.folder"), hint: t("frame.welcomeHint"), take };
  return (
    <>
      <code class="subject">{props.chat.session()?.view.cwd}</code>
      <div class="provider-actions">
        <Button ref={takeLostFocus} variant="primary" onClick={() => take().catch(toastProblem)}>
          {t("first.thisFolder")}
        </Button>
        <Button
          onClick={() =>
            openLoaded(import("../workspaces/FolderPicker"), (views) => (
              <views.FolderPicker host={host} purpose={purpose} />
            ))
          }
        >
          {t("first.otherFolder")}
        </Button>
      </div>
    </>
  );
}

/** Leads from no provider to a first message. */
export default function FirstRun(props: { chat: Chat }) {
  const { chat } = props;
  const [picked, setPicked] = createSignal(false);
  const hasModels = () => Boolean(chat.options.value()?.models.length);
  const [provider, setProvider] = createSignal<string>();
  const step = () => (!hasModels() || provider() === NEEDS_MORE ? "provider" : picked() ? "folder" : "model");
  const host = useHost();
  setBegun(host);
  // Whoever has sent a message needs no more steps.
  onCleanup(() => {
    if (!chat.used) return;
    if (hasModels()) writeSettings(host, { firstRun: "done" }).catch(toastProblem);
    else setBegun();
  });

  function offer(command: string) {
    chat.draft().setText(command);
    focusComposer();
  }

  return (
    <section class="first-run" aria-label={t("first.title")}>
      <div class="form providers">
        <h2>{t("first.title")}</h2>
        <ol>
          <For each={steps()}>
            {(name) => <li aria-current={name === step() ? "step" : undefined}>{t(`first.${name}`)}</li>}
          </For>
        </ol>
        <p class="form-hint" role="status">
          {t(`first.${step()}.hint`)}
        </p>
        <Switch fallback={<FolderStep chat={chat} />}>
          <Match when={step() === "provider"}>
            <ProviderStep id={provider()} onChoose={setProvider} />
          </Match>
          <Match when={step() === "model"}>
            <ModelStep chat={chat} onPick={() => (editor ? finish(host).catch(toastProblem) : setPicked(true))} />
          </Match>
        </Switch>
        <div class="first-foot">
          <small>{t("first.commands")}</small>
          <For each={["/login", "/model"]}>
            {(command) => (
              <Button size="small" onClick={() => offer(command)}>
                {command}
              </Button>
            )}
          </For>
          <Button variant="ghost" onClick={() => writeSettings(host, { firstRun: "dismissed" }).catch(toastProblem)}>
            {t("common.dismiss")}
          </Button>
        </div>
      </div>
    </section>
  );
}
