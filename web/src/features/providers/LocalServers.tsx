import Server from "lucide-solid/icons/server";
import { Show } from "solid-js";
import { t } from "../../i18n";
import type { LocalServer, Provider } from "../../protocol/generated";
import { perform } from "../../state/actions";
import { useHostCall } from "../../state/hostScope";
import { createAttempt } from "../../ui/attempt";
import { Button } from "../../ui/Button";
import { createLoad, Loaded } from "../../ui/Loaded";
import { Rows } from "../../ui/Rows";
import { toastProblem } from "../../ui/toast";
import { NO_KEY } from "./config";
import { countModels } from "./list";

/** The servers on the hub's machine that are no provider yet. With `quiet`, none found shows nothing. */
export function LocalServers(props: { known: Provider[]; quiet?: boolean }) {
  const call = useHostCall();
  const load = createLoad(() => call("provider.findLocal", {}));
  const { busy, attempt } = createAttempt();
  const fresh = () => load.value()?.servers.filter(({ id }) => !props.known.some((it) => it.id === id)) ?? [];

  function use({ id, name, baseUrl, models }: LocalServer) {
    const config = { name, baseUrl, api: "openai-completions", apiKey: NO_KEY, models };
    void attempt(() => call("provider.save", { name: id, config }).catch(toastProblem));
  }

  return (
    <Show when={!props.quiet || fresh().length > 0}>
      <Loaded load={load}>
        {(_) => (
          <Rows label={t("local.title")} each={fresh()} empty={t("local.none")}>
            {(server) => (
              <>
                <Server />
                <div>
                  {server.name}
                  <small>
                    {server.baseUrl} · {server.models.length ? countModels(server.models.length) : t("local.empty")}
                  </small>
                </div>
                <Button disabled={!server.models.length} aria-busy={busy()} onClick={() => use(server)}>
                  {t("local.use", { name: server.name })}
                </Button>
              </>
            )}
          </Rows>
        )}
      </Loaded>
      <Show when={!props.quiet}>
        <div class="provider-actions">
          <Button onClick={load.reload}>{t("local.again")}</Button>
          <Button onClick={() => perform("login", "+")}>{t("providers.add")}</Button>
        </div>
      </Show>
    </Show>
  );
}
