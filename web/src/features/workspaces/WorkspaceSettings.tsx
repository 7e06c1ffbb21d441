import { For, Show } from "solid-js";
import { t } from "../../i18n";
import { call, onHost } from "../../protocol/connection";
import type { Permission, Permissions } from "../../protocol/generated";
import { hostOf } from "../../protocol/hosts";
import { renewOptions } from "../../state/navigation";
import { folderName, learnWorkspace } from "../../state/workspaces";
import { Form } from "../../ui/Form";
import { createLoad, Loaded } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { Segmented } from "../../ui/Segmented";
import { toast } from "../../ui/toast";
import { SetupField } from "../worktrees/SetupField";
import { DraftForm, type Editing } from "./DraftForm";
import { toDraft } from "./draft";
import { Instructions, MemoryList, PathList } from "./lists";
import { ModelFields } from "./ModelFields";
import { RoundsField } from "./RoundsField";
import { VoiceFields } from "./VoiceFields";

const defaults: Permissions = { files: "allow", shell: "sandbox", git: "ask", network: "ask" };

function PermissionFields(props: Editing & { inForce: Permissions }) {
  const { draft, set } = props;
  const saved = { ...defaults, ...draft.permissions };
  return (
    <>
      <h3
        id="workspace-permissions"
        tabIndex={-1}
        onFocus={(event) => event.currentTarget.scrollIntoView({ block: "center" })}
      >
        {t("preset.title")}
      </h3>
      <For each={["files", "shell", "git", "network"] as const}>
        {(name) => (
          <div class="form-row">
            <span>
              {t(`permissions.${name}`)}
              <Show when={props.inForce[name] !== saved[name]}>
                <small>{t("workspaces.inForce", { value: t(`permissions.${props.inForce[name]}`) })}</small>
              </Show>
            </span>
            <Segmented<Permission>
              label={t(`permissions.${name}`)}
              values={name === "shell" ? ["allow", "sandbox", "ask", "deny"] : ["allow", "ask", "deny"]}
              value={draft.permissions[name] ?? defaults[name]}
              name={(value) => t(`permissions.${value}`)}
              onChange={(value) => set("permissions", name, value)}
            />
          </div>
        )}
      </For>
    </>
  );
}

export function WorkspaceSettings(props: { workspace: string; onClose: () => void }) {
  const { workspace } = props;
  const load = createLoad(async () => {
    const [about, { settings }, app] = await Promise.all([
      call("workspace.read", { workspace }),
      call("workspace.settings", { workspace }),
      // While the app's settings are broken, none of its memory folders is in force.
      onHost(hostOf(workspace))("settings.read", {}).catch(() => undefined),
    ]);
    return { about, saved: toDraft(settings, app?.memory) };
  });

  async function save(changes: Record<string, unknown>) {
    const before = load.value()?.about.warnings ?? [];
    let about = await call("workspace.configure", { workspace, changes });
    // A name given in the sidebar would hide the new one.
    if (changes.name && about.name !== changes.name) about = await call("workspace.rename", { workspace, name: "" });
    learnWorkspace(about);
    renewOptions();
    props.onClose();
    const warnings = about.warnings.filter((warning) => !before.includes(warning));
    toast([t("workspaces.saved"), ...warnings].join("\n"), warnings.length > 0 ? "warning" : "info");
  }

  return (
    <Form title={t("workspaces.settings")} class="form-long workspace-settings" onClose={props.onClose}>
      <Loaded load={load}>
        {(known) => (
          <DraftForm
            saved={known().saved}
            save={save}
            note={t(known().about.file ? "workspaces.savedIn" : "workspaces.savedInNew", {
              name: folderName(known().about.file ?? known().about.cwd),
            })}
          >
            {(editing) => (
              <>
                <For each={known().about.warnings}>{(warning) => <Notice level="warning" text={warning} />}</For>
                <label class="form-row">
                  {t("workspaces.name")}
                  <input
                    class="field"
                    type="text"
                    autocomplete="off"
                    placeholder={folderName(known().about.cwd)}
                    value={editing.draft.name}
                    onInput={(event) => editing.set("name", event.currentTarget.value)}
                  />
                </label>
                <PathList {...editing} name="context" />
                <Instructions {...editing} />
                <MemoryList {...editing} />
                <PathList {...editing} name="skillPaths" />
                <ModelFields {...editing} />
                <PermissionFields {...editing} inForce={known().about.permissions} />
                <RoundsField {...editing} />
                <VoiceFields {...editing} />
                <h3>{t("worktrees.title")}</h3>
                <SetupField
                  value={editing.draft.worktreeSetup}
                  hint={t("worktrees.setup.hint")}
                  onInput={(command) => editing.set("worktreeSetup", command)}
                />
              </>
            )}
          </DraftForm>
        )}
      </Loaded>
    </Form>
  );
}
