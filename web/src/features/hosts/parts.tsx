import { createUniqueId, type JSX, Show, splitProps } from "solid-js";
import { t } from "../../i18n";
import { createAttempt } from "../../ui/attempt";
import { literal } from "../../ui/literal";
import "../../i18n/later";
import { call } from "../../protocol/connection";
import type { Host } from "../../protocol/generated";
import { explain } from "../../protocol/problem";
import { absence, stateOf } from "../../state/hosts";
import { Button } from "../../ui/Button";
import "./hosts.css";

export const hostLabel = (name: string) => [name || t("hosts.here"), absence(name)].filter(Boolean).join(" · ");

/** For a host that is not connected. */
export function whyAway(host: Host) {
  const state = stateOf(host);
  if (state === "connected") return { title: "", text: "" };
  const text =
    state === "down" ? host.problem && explain(host.problem) : state !== "connecting" && t(`hosts.${state}.hint`);
  return { title: t(`hosts.${state}`, { name: host.name }), text: text || "" };
}

export function ConnectButton(props: { host: Host }) {
  const { busy, attempt } = createAttempt();
  // A failure becomes the host's problem, which shows beside this.
  const connect = () => attempt(() => call("host.connect", { name: props.host.name }));
  return (
    <Show when={props.host.state === "down" || props.host.state === "asleep"}>
      <Button
        size="small"
        icon={busy() ? () => <span class="spinner" /> : undefined}
        aria-busy={busy()}
        onClick={connect}
      >
        {t(props.host.state === "asleep" ? "hosts.wake" : "hosts.reconnect")}
      </Button>
    </Show>
  );
}

type Input = Omit<JSX.InputHTMLAttributes<HTMLInputElement>, "onInput">;

export function Field(props: Input & { label: string; hint?: string; onInput: (text: string) => void }) {
  const [own, rest] = splitProps(props, ["label", "hint", "onInput"]);
  const id = createUniqueId();
  return (
    <div class="host-field">
      <label for={id}>{own.label}</label>
      <input
        id={id}
        class="field"
        {...literal}
        aria-describedby={own.hint && `${id}-hint`}
        onInput={(event) => own.onInput(event.currentTarget.value)}
        {...rest}
      />
      <Show when={own.hint}>
        <small id={`${id}-hint`}>{own.hint}</small>
      </Show>
    </div>
  );
}

/** The hub's rule for a host's name. */
export const NAME = { required: true, maxLength: 40, pattern: "[a-z0-9]+(-[a-z0-9]+)*" };
