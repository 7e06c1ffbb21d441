import ArrowRight from "lucide-solid/icons/arrow-right";
import ArrowUp from "lucide-solid/icons/arrow-up";
import Paperclip from "lucide-solid/icons/paperclip";
import Square from "lucide-solid/icons/square";
import X from "lucide-solid/icons/x";
import { createSignal, For, Match, onCleanup, onMount, Show, Switch } from "solid-js";
import { mayTakeFocus } from "../../host";
import { t } from "../../i18n";
import type { Mode } from "../../protocol/generated";
import { explain } from "../../protocol/problem";
import { perform } from "../../state/actions";
import { preferences } from "../../state/preferences";
import { type Chat, isBusy } from "../../state/session/chat";
import { inPane } from "../../state/strip";
import { Button } from "../../ui/Button";
import { isComposing, keyLabel } from "../../ui/keys";
import { Listbox } from "../../ui/Listbox";
import { narrow, touch } from "../../ui/media";
import { Notice } from "../../ui/Notice";
import { Segmented } from "../../ui/Segmented";
import { toastProblem } from "../../ui/toast";
import { currentModel } from "../models/choose";
import { ModelBar } from "../models/ModelBar";
import { Dictate } from "../voice/Dictate";
import { dictation } from "../voice/dictation";
import { Attachments } from "./Attachments";
import { acceptDrops } from "./drop";
import { enterSends } from "./enter";
import { recall } from "./history";
import { createMentions } from "./mentions";
import { createMenu } from "./menu";
import { otherMode, Queue } from "./Queue";
import { createSubmit } from "./submit";
import { upload } from "./upload";
import "./composer.css";

const modes: Mode[] = ["steer", "followUp"];

export function Composer(props: { chat: Chat }) {
  let box!: HTMLTextAreaElement;
  const { chat } = props;
  const { draft } = chat;
  const [chosenMode, setMode] = createSignal<Mode>();
  const mode = () => chosenMode() ?? preferences()?.enter ?? "steer";
  const [refusals, setRefusals] = createSignal<{ name: string; why: string }[]>([]);
  const { submit, waiting, objection, clearObjection } = createSubmit(chat);
  const mentions = createMentions(chat, () => box);
  const menu = createMenu(chat, mentions, () => send(mode()));
  const dropping = acceptDrops(attach);
  const running = () => ["running", "waiting"].includes(chat.session()?.view.state ?? "");
  const empty = () => !draft().text().trim() && draft().attachments().length + draft().uploads().length === 0;
  const shell = () =>
    draft()
      .text()
      .match(/^\s*(!!?)/)?.[1];

  const suggestion = () => (empty() && chat.session()?.view.suggestion) || "";

  function takeSuggestion() {
    draft().setText(suggestion());
    box.focus();
  }

  // On a phone the keyboard would cover what the user came to read.
  const focus = () => touch() || box.focus();
  onMount(() => mayTakeFocus() && !inPane() && focus());

  /** Typing outside any field goes into the box. Space is left to buttons and scrolling. */
  function catchTyping(event: KeyboardEvent) {
    const typed = /^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey;
    const taken = (event.target as Element).closest("dialog, .pane, textarea, input:not([type=radio])");
    if (typed && !taken && !event.defaultPrevented) box.focus();
  }
  addEventListener("keydown", catchTyping);
  onCleanup(() => removeEventListener("keydown", catchTyping));

  function send(how: Mode, confirmed = false) {
    menu.close();
    setRefusals([]);
    focus();
    submit(how, confirmed);
  }

  function attach(files: File[]) {
    setRefusals([]);
    focus();
    chat.id.then(() => {
      for (const file of files) {
        upload(file, draft(), (problem) => setRefusals((all) => [...all, { name: file.name, why: explain(problem) }]));
      }
    }, toastProblem);
  }

  function onInput() {
    draft().setText(box.value);
    clearObjection();
    menu.onInput();
    // Pi starts while the message is being written.
    if (!chat.options.failure()) chat.options.prefetch();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    const held = event.ctrlKey || event.metaKey || event.altKey;
    const sends = event.key === "Enter" && !event.shiftKey && (enterSends() || held);
    if (menu.onKeyDown(event)) event.preventDefault();
    else if (sends) {
      event.preventDefault();
      send(event.altKey ? otherMode(mode()) : mode());
    } else if (event.key === "Escape" && objection()) {
      event.preventDefault();
      clearObjection();
    } else if (event.key === "ArrowRight" && suggestion()) {
      event.preventDefault();
      takeSuggestion();
    } else if (!waiting() && recall(chat, event, box)) {
      event.preventDefault();
      menu.close();
    }
  }

  function onPaste(event: ClipboardEvent) {
    const { files = [], types = [] } = event.clipboardData ?? {};
    // Office programs put a picture of the copied text beside the text.
    if (files.length === 0 || (types.includes("text/plain") && types.includes("text/html"))) return;
    event.preventDefault();
    attach([...files]);
  }

  function hint(): string {
    if (dropping()) return t("composer.drop");
    const hearing = dictation();
    if (hearing) return t(`voice.hint.${hearing}`);
    if (shell()) return t(shell() === "!!" ? "composer.shellPrivate" : "composer.shell");
    if (
      currentModel(chat)?.images === false &&
      draft()
        .attachments()
        .some(({ image, element }) => image && !element)
    ) {
      return t("composer.noImages");
    }
    const keys = enterSends() ? "Enter" : keyLabel("Mod+Enter");
    return running() && !touch() && !narrow() ? t(`composer.hint.${mode()}`, { keys }) : "";
  }

  return (
    <>
      <For each={refusals()}>
        {(refusal) => (
          <Notice level="error" title={t("composer.refused", { name: refusal.name })} text={refusal.why}>
            <Button
              icon={X}
              label={t("common.dismiss")}
              onClick={() => setRefusals((all) => all.filter((one) => one !== refusal))}
            />
          </Notice>
        )}
      </For>
      <Switch>
        <Match when={objection()?.type === "terminal" && objection()}>
          {(why) => (
            <Notice level="info" text={t("composer.terminalOnly", { name: why().name })}>
              <Button icon={X} label={t("common.dismiss")} onClick={clearObjection} />
            </Notice>
          )}
        </Match>
        <Match when={objection()}>
          {(why) => (
            <Notice level="warning" text={t("composer.unknown", { name: why().name })}>
              <Button variant="ghost" onClick={clearObjection}>
                {t("common.cancel")}
              </Button>
              <Button onClick={() => send(why().mode, true)}>{t("composer.askAnyway")}</Button>
            </Notice>
          )}
        </Match>
      </Switch>
      <div class="composer">
        <Show when={chat.session()}>{(session) => <Queue session={session()} />}</Show>
        <div class="composer-box" data-dropping={dropping() ? "" : undefined} data-shell={shell()}>
          <Show when={menu.choices().length > 0}>
            <div class="composer-menu">
              <Listbox
                id="commands"
                tabindex={0}
                label={t(mentions.choices().length > 0 ? "frame.files" : "composer.commands")}
                choices={menu.choices()}
                active={menu.active()}
                onActive={menu.setActive}
              />
            </div>
          </Show>
          <Attachments draft={draft()} />
          <div class="composer-text" data-text={draft().text().slice(0, 10_000)}>
            <textarea
              ref={box}
              id="message"
              rows="1"
              aria-label={t("composer.message")}
              aria-describedby="composer-hint"
              aria-autocomplete="list"
              aria-controls={menu.choices().length > 0 ? "commands" : undefined}
              aria-activedescendant={menu.choices().length > 0 ? `commands-${menu.active()}` : undefined}
              placeholder={suggestion() || t(running() ? `composer.placeholder.${mode()}` : "composer.placeholder")}
              readOnly={waiting()}
              value={draft().text()}
              onInput={onInput}
              onKeyDown={onKeyDown}
              onPaste={onPaste}
              onBlur={menu.close}
            />
          </div>
          <div class="composer-controls">
            <input
              id="attach-files"
              type="file"
              multiple
              hidden
              onChange={({ currentTarget: input }) => {
                attach([...(input.files ?? [])]);
                input.value = "";
              }}
            />
            <Button icon={Paperclip} label={t("action.attach")} onClick={() => perform("attach")} />
            <Dictate chat={chat} />
            <span id="composer-hint" class="composer-hint">
              {hint()}
            </span>
            <Show when={suggestion()}>
              <Button variant="ghost" size="small" icon={ArrowRight} onClick={takeSuggestion}>
                {t("composer.suggestion")}
              </Button>
            </Show>
            <Show when={running() && !shell()}>
              <Segmented
                label={t("composer.mode")}
                values={modes}
                value={mode()}
                name={(one) => t(`composer.mode.${one}`)}
                onChange={setMode}
              />
            </Show>
            <Show when={isBusy(chat)}>
              <Button
                variant="secondary"
                class="composer-stop"
                icon={Square}
                label={t("composer.stop")}
                onClick={() => {
                  perform("stop");
                  focus();
                }}
              />
            </Show>
            <Button
              variant="primary"
              icon={waiting() ? () => <span class="spinner" /> : ArrowUp}
              label={t("composer.send")}
              disabled={empty() || waiting()}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => send(mode())}
            />
          </div>
        </div>
      </div>
      <ModelBar chat={chat} />
    </>
  );
}
