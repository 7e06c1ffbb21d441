import { createSignal } from "solid-js";
import { t } from "../../i18n";
import { onHost } from "../../protocol/connection";
import { showWorkspace } from "../../state/navigation";
import { closeOverlay } from "../../state/overlay";
import { Field } from "./parts";
import { repositoryName } from "./reach";
import { SlowForm } from "./SlowForm";

/** Clones into a new folder, which is in `path` unless the user says otherwise. */
export function Clone(props: { host: string; path: string }) {
  const [repository, setRepository] = createSignal("");
  const [typed, setTyped] = createSignal<string>();
  const path = () => typed() ?? `${props.path.replace(/\/$/, "")}/${repositoryName(repository())}`;
  let workspace = "";

  async function clone() {
    workspace = (await onHost(props.host)("workspace.clone", { repository: repository().trim(), path: path().trim() }))
      .id;
  }

  return (
    <SlowForm
      title={t("hosts.clone")}
      verb={t("hosts.clone.verb")}
      progress={t("hosts.clone.progress")}
      act={clone}
      onDone={() => showWorkspace(workspace, "pushState")}
      onClose={closeOverlay}
    >
      <Field
        required
        label={t("hosts.repository")}
        hint={t("hosts.clone.hint", { name: props.host || t("hosts.hereWithin") })}
        placeholder="https://example.com/team/shop.git"
        onInput={setRepository}
      />
      <Field required label={t("hosts.clone.folder")} value={path()} onInput={setTyped} />
    </SlowForm>
  );
}
