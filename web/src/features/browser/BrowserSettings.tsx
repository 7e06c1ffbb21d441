import { createSignal, Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import { explain } from "../../protocol/problem";
import { workspace } from "../../state/navigation";
import { Confirm } from "../../ui/Ask";
import { Button } from "../../ui/Button";
import { createLoad, Loaded } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { Rows } from "../../ui/Rows";

function OfWorkspace(props: { workspace: string }) {
  const { workspace } = props;
  const status = createLoad(() => call("browser.status", { workspace }));
  const rules = createLoad(() => call("rule.list", { workspace }));
  const [asking, setAsking] = createSignal(false);
  return (
    <>
      <h3>{t("browser.program")}</h3>
      <Loaded load={status}>
        {(now) => (
          <>
            <Show
              when={now().program}
              fallback={<Notice level="warning" title={t("browser.none")} text={explain(now().problem)} />}
            >
              <p>
                <code class="subject">{now().program}</code>
              </p>
              <p class="form-hint">{t("browser.how")}</p>
            </Show>
            <h3>{t("browser.profile")}</h3>
            <div class="form-row" data-wrap>
              <span>
                {t(`browser.profile.${now().running ? "running" : now().hasProfile ? "kept" : "none"}`)}
                <small>{t("browser.profile.hint")}</small>
              </span>
              <Button disabled={!now().hasProfile} onClick={() => setAsking(true)}>
                {t("browser.clear")}
              </Button>
            </div>
          </>
        )}
      </Loaded>
      <h3>{t("browser.hosts")}</h3>
      <Loaded load={rules}>
        {(list) => (
          <Rows
            label={t("browser.hosts")}
            each={list().rules.filter(({ cause }) => cause === "host")}
            empty={t("browser.hosts.none")}
          >
            {(rule) => (
              <>
                <div>
                  <code>{rule.subject}</code>
                </div>
                <Button size="small" onClick={() => rules.after(call("rule.revoke", { id: rule.id }))}>
                  {t("browser.hosts.forget")}
                </Button>
              </>
            )}
          </Rows>
        )}
      </Loaded>
      <Show when={asking()}>
        <Confirm
          title={t("browser.clear.title")}
          text={t("browser.clear.text")}
          verb={t("browser.clear")}
          act={() => call("browser.clear", { workspace }).then(status.reload)}
          onClose={() => setAsking(false)}
        />
      </Show>
    </>
  );
}

export function BrowserSettings() {
  return (
    <Show when={workspace()?.id} keyed fallback={<p class="rows-empty">{t("browser.noWorkspace")}</p>}>
      {(id) => <OfWorkspace workspace={id} />}
    </Show>
  );
}
