import { For, Show } from "solid-js";
import { t } from "../../i18n";
import { call, onHost } from "../../protocol/connection";
import type { Workspace } from "../../protocol/generated";
import { hostOf } from "../../protocol/hosts";
import { perform } from "../../state/actions";
import { home, renewOptions, workspace } from "../../state/navigation";
import { closing } from "../../state/overlay";
import { learnWorkspace, nameOf, readWorkspace } from "../../state/workspaces";
import { Button } from "../../ui/Button";
import { focusSoon } from "../../ui/focus";
import { formatTime } from "../../ui/format";
import { createLoad, Loaded } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { Rows } from "../../ui/Rows";
import { toast, toastProblem } from "../../ui/toast";
import { RuleText } from "./RuleText";
import { askAgain } from "./trust";
import "./safety.css";

function InForce(props: { workspace: Workspace }) {
  async function takeTrustBack() {
    const { id, file, cwd } = props.workspace;
    learnWorkspace(await onHost(hostOf(id))("workspace.open", { path: file ?? cwd, trust: false }));
    renewOptions();
    toast(t("trust.takenBack"));
  }
  function change() {
    perform("workspaceSettings");
    void focusSoon("#workspace-permissions");
  }
  return (
    <>
      <h3>{t("permissions.title", { name: nameOf(props.workspace) })}</h3>
      <ul class="permissions">
        <For each={["files", "shell", "git", "network"] as const}>
          {(name) => (
            <li>
              <small>{t(`permissions.${name}`)}</small> {t(`permissions.${props.workspace.permissions[name]}`)}
            </li>
          )}
        </For>
      </ul>
      <div class="form-row" data-wrap>
        <p class="form-hint">
          {t(props.workspace.file ? "permissions.from" : "permissions.defaults")}{" "}
          <Show when={props.workspace.file}>
            <code class="subject">{props.workspace.file}</code>
          </Show>
        </p>
        <Button onClick={change}>{t("permissions.change")}</Button>
      </div>
      <For each={props.workspace.warnings}>{(warning) => <Notice level="warning" text={warning} />}</For>
      <div class="form-row" data-wrap>
        <span>
          {t(props.workspace.trusted ? "trust.trusted" : "trust.waiting")}
          <small>{t("trust.hint")}</small>
        </span>
        <Show when={!props.workspace.trusted}>
          <Button onClick={closing(askAgain)}>{t("trust.review")}</Button>
        </Show>
        <Show when={props.workspace.granted}>
          <Button onClick={() => takeTrustBack().catch(toastProblem)}>{t("trust.takeBack")}</Button>
        </Show>
      </div>
    </>
  );
}

function History(props: { workspace: string }) {
  const { workspace } = props;
  readWorkspace(workspace).catch(toastProblem);
  const rules = createLoad(() => call("rule.list", { workspace }));
  const log = createLoad(() => call("decision.list", { workspace }));
  return (
    <>
      <h3>{t("permissions.rules")}</h3>
      <Loaded load={rules}>
        {(list) => (
          <Rows label={t("permissions.rules")} each={list().rules} empty={t("permissions.noRules")}>
            {(rule) => (
              <>
                <div>
                  <RuleText rule={rule} />
                </div>
                <Button size="small" onClick={() => rules.after(call("rule.revoke", { id: rule.id }))}>
                  {t("permissions.revoke")}
                </Button>
              </>
            )}
          </Rows>
        )}
      </Loaded>
      <h3>{t("permissions.log")}</h3>
      <Loaded load={log}>
        {(list) => (
          <Rows label={t("permissions.log")} each={list().decisions} empty={t("permissions.noDecisions")}>
            {(decision) => (
              <>
                <div>
                  <code class="decision-subject">{decision.subject || decision.name}</code>
                  <small>
                    {decision.name} · {t(`decision.by.${decision.by}`)} · {formatTime(decision.time)}
                  </small>
                </div>
                <span class="badge" data-tone={decision.outcome === "denied" ? "danger" : undefined}>
                  {t(`decision.${decision.outcome}`)}
                </span>
              </>
            )}
          </Rows>
        )}
      </Loaded>
    </>
  );
}

export function Permissions() {
  return (
    <Show when={workspace()} fallback={<p class="rows-empty">{t("permissions.noWorkspace")}</p>}>
      {(workspace) => (
        <>
          <InForce workspace={home() ?? workspace()} />
          <History workspace={workspace().id} />
        </>
      )}
    </Show>
  );
}
