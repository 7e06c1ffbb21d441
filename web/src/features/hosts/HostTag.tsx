import Moon from "lucide-solid/icons/moon";
import Server from "lucide-solid/icons/server";
import ServerOff from "lucide-solid/icons/server-off";
import { Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import type { Host } from "../../protocol/generated";
import { findHost, stateName } from "../../state/hosts";
import "./tag.css";

const ICONS = { connecting: () => <span class="spinner" />, connected: Server, down: ServerOff, asleep: Moon };

export function HostIcon(props: { host: Host }) {
  return (
    <span
      class="host-icon"
      data-problem={props.host.problem ? "" : undefined}
      role="img"
      aria-label={stateName(props.host)}
    >
      <Dynamic component={ICONS[props.host.state]} />
    </span>
  );
}

/** A host's state, and its name unless that stands `beside` it. Nothing for the hub's own machine. */
export function HostTag(props: { name: string; beside?: string }) {
  return (
    <Show when={findHost(props.name)}>
      {(host) => (
        <span class="host-tag" title={`${host().name} · ${host().problem?.message ?? stateName(host())}`}>
          <HostIcon host={host()} />
          <span>{props.beside !== props.name && props.name}</span>
        </span>
      )}
    </Show>
  );
}
