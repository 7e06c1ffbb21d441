import Boxes from "lucide-solid/icons/boxes";
import FolderOpen from "lucide-solid/icons/folder-open";
import Pencil from "lucide-solid/icons/pencil";
import Plus from "lucide-solid/icons/plus";
import Trash from "lucide-solid/icons/trash";
import { createSignal, Show } from "solid-js";
import { t } from "../../i18n";
import type { Host } from "../../protocol/generated";
import { explain } from "../../protocol/problem";
import { stateName } from "../../state/hosts";
import { hub } from "../../state/hub";
import { Button } from "../../ui/Button";
import { Rows } from "../../ui/Rows";
import { ClusterForm } from "./ClusterForm";
import { browseHost, HostForm } from "./HostForm";
import { ConnectButton } from "./parts";
import { RemoveHost } from "./RemoveHost";
import { addressOf } from "./reach";

const TONES = { connected: "accent", down: "warning", connecting: undefined, asleep: undefined };

function Row(props: { host: Host }) {
  const { name } = props.host;
  const [open, setOpen] = createSignal<"edit" | "remove">();
  const close = () => setOpen();
  const address = () => addressOf(props.host.reach);
  return (
    <div class="host-row">
      <p>
        <strong>{name}</strong>
        <span class="badge" data-tone={TONES[props.host.state]}>
          {stateName(props.host)}
        </span>
        <Show when={props.host.version}>
          {(version) => <small>{t("hosts.version", { version: version() })}</small>}
        </Show>
      </p>
      <small class="truncate" title={address()}>
        {t(`hosts.way.${props.host.reach.type}`)} · {address()}
      </small>
      <div class="host-actions">
        <ConnectButton host={props.host} />
        <Button size="small" icon={FolderOpen} label={t("hosts.openOn", { name })} onClick={() => browseHost(name)} />
        <Show when={props.host.reach.type !== "cluster"}>
          <Button size="small" icon={Pencil} label={t("hosts.editTitle", { name })} onClick={() => setOpen("edit")} />
        </Show>
        <Button size="small" icon={Trash} label={t("hosts.removeIt", { name })} onClick={() => setOpen("remove")} />
      </div>
      <Show when={props.host.problem}>{(problem) => <p class="host-problem">{explain(problem())}</p>}</Show>
      <Show when={open() === "edit"}>
        <HostForm old={props.host} onDone={close} onClose={close} />
      </Show>
      <Show when={open() === "remove"}>
        <RemoveHost host={props.host} onClose={close} />
      </Show>
    </div>
  );
}

/** The section of Settings. */
export function HostList() {
  const [open, setOpen] = createSignal<"host" | "cluster">();
  const close = () => setOpen();
  return (
    <>
      <h3>{t("settings.hosts")}</h3>
      <p class="form-hint">{t("hosts.how")}</p>
      <Rows label={t("settings.hosts")} each={hub.hosts} empty={t("hosts.none")}>
        {(host) => <Row host={host} />}
      </Rows>
      <div class="host-adding">
        <Button icon={Plus} onClick={() => setOpen("host")}>
          {t("action.addHost")}
        </Button>
        <Button icon={Boxes} onClick={() => setOpen("cluster")}>
          {t("action.newCluster")}
        </Button>
      </div>
      <Show when={open() === "host"}>
        <HostForm onDone={close} onClose={close} />
      </Show>
      <Show when={open() === "cluster"}>
        <ClusterForm onClose={close} />
      </Show>
    </>
  );
}
