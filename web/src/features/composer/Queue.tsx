import CornerDownRight from "lucide-solid/icons/corner-down-right";
import ListEnd from "lucide-solid/icons/list-end";
import Paperclip from "lucide-solid/icons/paperclip";
import Pencil from "lucide-solid/icons/pencil";
import X from "lucide-solid/icons/x";
import { createEffect, createSignal, For, onCleanup, onMount, Show } from "solid-js";
import { t } from "../../i18n";
import { call, phase } from "../../protocol/connection";
import type { Mode, Queued } from "../../protocol/generated";
import { draftFor } from "../../state/session/draft";
import type { SessionStore } from "../../state/session/store";
import { Button } from "../../ui/Button";
import { isComposing } from "../../ui/keys";
import { toast, toastProblem } from "../../ui/toast";
import { unsentIn } from "./outbox";

export const otherMode = (mode: Mode): Mode => (mode === "steer" ? "followUp" : "steer");

type Props = { session: string; queued: Queued };

function Editor(props: Props & { onDone: () => void }) {
  let box!: HTMLTextAreaElement;
  const { session } = props;
  const { id, text: original } = props.queued;
  let settled = false;
  const keep = (text: string) => draftFor(session).putBack({ text, attachments: [] });

  function finish() {
    settled = true;
    props.onDone();
    document.getElementById("message")?.focus();
  }

  function save() {
    const text = box.value.trim();
    if (!text) return;
    call("queue.edit", { session, id, text }).catch((problem) => {
      keep(text);
      toastProblem(problem);
    });
    finish();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event) || event.shiftKey || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter") save();
    else finish();
  }

  onMount(() => {
    box.value = original;
    box.focus();
  });
  // The message can leave the queue, or the tab can change, in the middle of an edit.
  onCleanup(() => {
    if (settled || box.value === original) return;
    keep(box.value);
    toast(t("queue.editKept"));
  });

  return (
    <>
      <textarea ref={box} class="field" rows="2" aria-label={t("queue.text")} onKeyDown={onKeyDown} />
      <Button size="small" variant="ghost" onClick={finish}>
        {t("common.cancel")}
      </Button>
      <Button size="small" onClick={save}>
        {t("common.save")}
      </Button>
    </>
  );
}

function Entry(props: Props) {
  const [editing, setEditing] = createSignal(false);
  const where = () => ({ session: props.session, id: props.queued.id });
  const files = () => props.queued.attachments.map(({ name }) => name).join(", ");
  return (
    <li>
      <Show when={!editing()} fallback={<Editor {...props} onDone={() => setEditing(false)} />}>
        {props.queued.mode === "steer" ? <CornerDownRight /> : <ListEnd />}
        <span class="queue-text truncate" title={props.queued.text}>
          {props.queued.text || files()}
        </span>
        <Show when={files()}>
          <Paperclip role="img" aria-label={files()} />
        </Show>
        <Button
          size="small"
          variant="ghost"
          title={t(`queue.switchTo.${otherMode(props.queued.mode)}`)}
          onClick={() => call("queue.edit", { ...where(), mode: otherMode(props.queued.mode) }).catch(toastProblem)}
        >
          {t(`composer.mode.${props.queued.mode}`)}
        </Button>
        <Button size="small" icon={Pencil} label={t("queue.edit")} onClick={() => setEditing(true)} />
        <Button
          size="small"
          icon={X}
          label={t("queue.remove")}
          onClick={() => call("queue.remove", where()).catch(toastProblem)}
        />
      </Show>
    </li>
  );
}

/** The messages that wait: in the hub for their turn, or in this browser for a connection. */
export function Queue(props: { session: SessionStore }) {
  const queued = () => props.session.view.queue.filter(({ sending }) => !sending);
  const unsent = () => unsentIn(props.session.view.id);
  // On a live connection the hub answers before anyone could read the row.
  const [late, setLate] = createSignal(false);
  createEffect(() => {
    if (unsent().length === 0) return setLate(false);
    const timer = setTimeout(() => setLate(true), 400);
    onCleanup(() => clearTimeout(timer));
  });
  const stuck = () => (late() || phase() === "reconnecting" ? unsent() : []);
  return (
    <Show when={queued().length + stuck().length > 0}>
      <ul class="queue" aria-label={t("queue.title")}>
        <For each={queued()}>{(one) => <Entry session={props.session.view.id} queued={one} />}</For>
        <For each={stuck()}>
          {({ text }) => (
            <li>
              <span class="spinner" />
              <span class="queue-text truncate">{text}</span>
              <small>{t("queue.unsent")}</small>
            </li>
          )}
        </For>
      </ul>
    </Show>
  );
}
