import ChevronRight from "lucide-solid/icons/chevron-right";
import { createSignal, For, type JSX, Show } from "solid-js";
import { t } from "../../i18n";
import type { Standing } from "../../protocol/generated";
import { workspaceId } from "../../state/navigation";
import { closeOverlay } from "../../state/overlay";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { askAgain } from "../safety/trust";
import "./resources.css";

export function InWorkspace(props: { children: (workspace: string) => JSX.Element }) {
  return (
    <Show when={workspaceId()} keyed fallback={<p class="rows-empty">{t("resources.noWorkspace")}</p>}>
      {(workspace) => props.children(workspace)}
    </Show>
  );
}

export function Warnings(props: { each: string[]; waits?: boolean }) {
  function review() {
    closeOverlay();
    askAgain();
  }
  return (
    <>
      <For each={props.each}>{(text) => <Notice level="warning" text={text} />}</For>
      <Show when={props.waits}>
        <Notice level="warning" text={t("resources.waits")}>
          <Button onClick={review}>{t("resources.review")}</Button>
        </Notice>
      </Show>
    </>
  );
}

export const Tag = (props: { tone?: "good" | "bad" | "warning"; children: string }) => (
  <span class="entry-tag" data-tone={props.tone}>
    {props.children}
  </span>
);

export function StandingTag(props: { standing: Standing }) {
  const shown = () => props.standing !== "on" && props.standing !== "off" && props.standing;
  return (
    <Show when={shown()}>
      {(it) => <Tag tone={it() === "invalid" ? "bad" : "warning"}>{t(`resources.standing.${it()}`)}</Tag>}
    </Show>
  );
}

type Switch = { label: string; on: boolean; disabled?: boolean; set: (on: boolean) => Promise<unknown> };

/** It moves at once, and then shows what has come of the change. */
export function Toggle(props: Switch) {
  const [wished, setWished] = createSignal<boolean>();
  const on = () => wished() ?? props.on;
  async function flip() {
    if (wished() === undefined) await props.set(setWished(!on())).finally(() => setWished());
  }
  return (
    <button
      type="button"
      role="switch"
      class="switch"
      aria-label={props.label}
      aria-checked={on()}
      disabled={props.disabled}
      onClick={flip}
    />
  );
}

type EntryProps = { name: string; tags: JSX.Element; line: string; end: JSX.Element; children: JSX.Element };

/** The inside of a row that opens. Its children are made only then. */
export function Entry(props: EntryProps) {
  const [open, setOpen] = createSignal(false);
  return (
    <div class="entry">
      <button type="button" class="entry-head" aria-expanded={open()} onClick={() => setOpen(!open())}>
        <ChevronRight />
        <span class="entry-name">
          <strong>{props.name}</strong>
          {props.tags}
        </span>
        <Show when={props.line}>
          <small>{props.line}</small>
        </Show>
      </button>
      {props.end}
      <Show when={open()}>
        <div class="entry-body">{props.children}</div>
      </Show>
    </div>
  );
}
