import { createSignal, For, Show } from "solid-js";
import { createStore } from "solid-js/store";
import { t } from "../../i18n";
import { call, onHost } from "../../protocol/connection";
import { findHost } from "../../state/hosts";
import { hub } from "../../state/hub";
import { showWorkspace } from "../../state/navigation";
import { Button } from "../../ui/Button";
import { browseHost } from "./HostForm";
import { Field, NAME } from "./parts";
import { RemoveHost } from "./RemoveHost";
import { filled, repositoryName, suggestName } from "./reach";
import { SlowForm } from "./SlowForm";

/** With what the hub takes if they are left empty. */
const OPTIONS = {
  image: "PIAZZA_IMAGE",
  secret: "piazza-providers",
  namespace: "",
  context: "",
  cpu: "2",
  memory: "4Gi",
  storage: "10Gi",
};
const options = Object.keys(OPTIONS) as (keyof typeof OPTIONS)[];

export function ClusterForm(props: { onClose: () => void }) {
  const [fields, setFields] = createStore<Record<string, string | undefined>>({});
  const [suggested, setSuggested] = createSignal("");
  const name = () => fields.name ?? suggested();
  const [madeName, setMadeName] = createSignal("");
  /** Once it is in the cluster it cannot be changed, only tried again or removed. */
  const made = () => findHost(madeName());
  const [removing, setRemoving] = createSignal(false);
  let workspace: string | undefined;

  function setRepository(repository: string) {
    setFields({ repository });
    setSuggested(
      suggestName(
        repositoryName(repository),
        hub.hosts.map((host) => host.name),
      ),
    );
  }

  async function create() {
    if (!made()) {
      const idleMinutes = fields.idleMinutes ? Number(fields.idleMinutes) : undefined;
      const given = { ...filled(fields, options), repository: fields.repository?.trim() ?? "", idleMinutes };
      setMadeName((await call("host.save", { name: name(), reach: { type: "cluster", ...given } })).name);
    }
    await call("host.connect", { name: madeName() });
    workspace = (await onHost(madeName())("workspace.list", {})).workspaces[0]?.id;
  }

  return (
    <>
      <SlowForm
        title={t("action.newCluster")}
        verb={t(made() ? "hosts.connect" : "workspaces.create")}
        progress={t(made() ? "hosts.cluster.starting" : "hosts.cluster.creating")}
        act={create}
        after={
          <Show when={made()}>
            <div class="form-row">
              <small>{t("hosts.cluster.kept", { name: madeName() })}</small>
              <Button onClick={() => setRemoving(true)}>{t("hosts.remove")}</Button>
            </div>
          </Show>
        }
        onDone={() => (workspace ? showWorkspace(workspace, "pushState") : browseHost(madeName()))}
        onClose={props.onClose}
      >
        <p class="form-hint">{t("hosts.cluster.hint")}</p>
        <fieldset class="host-form" disabled={Boolean(made())}>
          <Field
            required
            label={t("hosts.repository")}
            placeholder="https://example.com/team/shop.git"
            onInput={setRepository}
          />
          <Field
            {...NAME}
            label={t("hosts.name")}
            hint={t("hosts.name.hint")}
            value={name()}
            onInput={(name) => setFields({ name })}
          />
          <details>
            <summary>{t("hosts.options")}</summary>
            <div class="host-options">
              <For each={options}>
                {(option) => (
                  <Field
                    label={t(`hosts.${option}`)}
                    hint={option === "image" ? t("hosts.image.hint") : undefined}
                    placeholder={OPTIONS[option]}
                    onInput={(text) => setFields(option, text)}
                  />
                )}
              </For>
              <Field
                type="number"
                step="any"
                label={t("hosts.idleMinutes")}
                placeholder="30"
                onInput={(idleMinutes) => setFields({ idleMinutes })}
              />
            </div>
          </details>
        </fieldset>
      </SlowForm>
      <Show when={removing() && made()} keyed>
        {(host) => <RemoveHost host={host} onClose={() => setRemoving(false)} />}
      </Show>
    </>
  );
}
