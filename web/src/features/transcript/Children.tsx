// What happened inside a call: a script's own calls, or subagents and their steps.

import Bot from "lucide-solid/icons/bot";
import { For, Show } from "solid-js";
import { t } from "../../i18n";
import type { Item } from "../../protocol/generated";
import { Spinner } from "../../ui/Spinner";
import { CallInput, CallOutput } from "./CallView";
import { useShared } from "./context";
import { resultOf, subjectOf } from "./describe";
import { Line } from "./Line";
import { Duration, ICONS } from "./ToolCall";
import "../../i18n/later";
import "./children.css";

export default function Children(props: { items: Item[] }) {
  return (
    <ul class="call-children" aria-label={t("extensionUi.children")}>
      <For each={props.items}>
        {(item) => (
          <li data-status={item.status}>
            <Show when={item.kind === "tool"} fallback={<p data-kind={item.kind}>{item.text}</p>}>
              <Child item={item} />
            </Show>
          </li>
        )}
      </For>
    </ul>
  );
}

function Child(props: { item: Item }) {
  const { opened, toggle } = useShared();
  const type = () => props.item.call?.type ?? "other";
  const isAgent = () => props.item.children !== undefined;
  const open = () => opened[props.item.id] ?? isAgent();
  // Without its output, a count of lines or matches would be wrong.
  const hasOutput = () => props.item.text !== "" || props.item.status !== "done";

  function verb() {
    if (isAgent()) return t("extensionUi.agent", { name: props.item.name ?? "" });
    const { status } = props.item;
    return t(`transcript.${type()}.${status === "running" || status === "done" ? status : "asked"}`);
  }
  function subject() {
    const { call, name } = props.item;
    return isAgent() && call?.type === "other" ? call.input : <code>{(call && subjectOf(call)) ?? name}</code>;
  }
  const icon = () => (isAgent() ? Bot : ICONS[type()]);

  return (
    <>
      <Line
        icon={props.item.status === "running" ? Spinner : icon()}
        verb={verb()}
        subject={subject()}
        open={open()}
        onToggle={(open) => toggle(props.item.id, open)}
      >
        <Show when={hasOutput() && resultOf(props.item)}>
          {(result) => <span data-tone={props.item.status}>{result()}</span>}
        </Show>{" "}
        <Duration ms={props.item.durationMs} />
      </Line>
      <Show when={open() && props.item.children}>
        {(steps) => (
          <>
            <Children items={steps()} />
            <p data-kind="notice">{props.item.text}</p>
          </>
        )}
      </Show>
      <Show when={open() && !isAgent()}>
        <div class="panel">
          <CallInput call={props.item.call} />
          <Show when={hasOutput()} fallback={<p class="panel-note">{t("extensionUi.unkept")}</p>}>
            <CallOutput item={props.item} />
          </Show>
        </div>
      </Show>
    </>
  );
}
