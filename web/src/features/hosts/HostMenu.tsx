import Boxes from "lucide-solid/icons/boxes";
import ChevronDown from "lucide-solid/icons/chevron-down";
import Laptop from "lucide-solid/icons/laptop";
import Plus from "lucide-solid/icons/plus";
import { createSignal, Show } from "solid-js";
import { t } from "../../i18n";
import { perform } from "../../state/actions";
import { findHost } from "../../state/hosts";
import { hub } from "../../state/hub";
import { Button } from "../../ui/Button";
import { Menu } from "../../ui/Menu";
import { HostIcon } from "./HostTag";
import { hostLabel } from "./parts";

function Icon(props: { name: string }) {
  return (
    <Show when={findHost(props.name)} fallback={<Laptop />}>
      {(host) => (
        <span aria-hidden="true">
          <HostIcon host={host()} />
        </span>
      )}
    </Show>
  );
}

/** Chooses whose folders are listed, or leads to a new host. */
export function HostMenu(props: { value: string; onChange: (name: string) => void }) {
  const [anchor, setAnchor] = createSignal<Element>();
  const name = () => props.value || t("hosts.here");
  const entries = () => [
    ...["", ...hub.hosts.map((host) => host.name)].map((name) => ({
      label: hostLabel(name),
      icon: () => <Icon name={name} />,
      checked: name === props.value,
      pick() {
        setAnchor();
        // By then the menu has given the focus back.
        queueMicrotask(() => props.onChange(name));
      },
    })),
    { label: t("action.addHost"), icon: Plus, apart: true, pick: () => perform("addHost") },
    { label: t("action.newCluster"), icon: Boxes, pick: () => perform("newCluster") },
  ];
  return (
    <>
      <Button
        class="host-menu"
        variant="ghost"
        aria-haspopup="menu"
        aria-label={t("hosts.hostIs", { name: name() })}
        onClick={({ currentTarget }) => setAnchor(currentTarget)}
      >
        <Icon name={props.value} />
        <span class="truncate">{name()}</span>
        <ChevronDown />
      </Button>
      <Show when={anchor()} keyed>
        {(anchor) => <Menu label={t("hosts.host")} anchor={anchor} entries={entries()} onClose={() => setAnchor()} />}
      </Show>
    </>
  );
}
