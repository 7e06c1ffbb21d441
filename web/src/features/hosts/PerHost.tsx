import { createMemo, createSignal, type JSX, Show } from "solid-js";
import { t } from "../../i18n";
import { ChosenHost } from "../../state/hostScope";
import { findHost, isUp, shownHost } from "../../state/hosts";
import { hub } from "../../state/hub";
import { leave } from "../../ui/Dialog";
import { Notice } from "../../ui/Notice";
import { Select } from "../../ui/Select";
import { ConnectButton, hostLabel, whyAway } from "./parts";

function Scoped(props: { name: string; children: JSX.Element }) {
  // Looking at a host does not wake it, and a break does not take away what is being typed.
  const wasUp = createMemo((was) => was || isUp(props.name), false);
  return (
    <>
      <Show when={!isUp(props.name) && findHost(props.name)}>
        {(host) => (
          <Notice level="info" {...whyAway(host())}>
            <ConnectButton host={host()} />
          </Notice>
        )}
      </Show>
      <Show when={wasUp()}>
        <ChosenHost.Provider value={props.name}>{props.children}</ChosenHost.Provider>
      </Show>
    </>
  );
}

/** Lets the user choose the machine that its children are about, and makes them anew for each. */
export function HostScope(props: { name: string; onChange: (name: string) => void; children: JSX.Element }) {
  const name = createMemo(() => (findHost(props.name) ? props.name : ""));
  let choice!: HTMLDivElement;
  function choose(next: string) {
    leave(() => props.onChange(next));
    // The field must not run ahead of the answer.
    for (const select of choice.querySelectorAll("select")) select.value = name();
  }
  return (
    <>
      <Show when={hub.hosts.length > 0}>
        <div ref={choice} class="host-choice">
          <Select
            label={t("hosts.host")}
            values={["", ...hub.hosts.map((host) => host.name)]}
            value={name()}
            name={hostLabel}
            onChange={choose}
          />
        </div>
      </Show>
      <Show when={{ name: name() }} keyed>
        {({ name }) => <Scoped name={name}>{props.children}</Scoped>}
      </Show>
    </>
  );
}

/** The same, starting at the chat's host. */
export function PerHost(props: { children: JSX.Element }) {
  const [name, setName] = createSignal(shownHost());
  return (
    <HostScope name={name()} onChange={setName}>
      {props.children}
    </HostScope>
  );
}
