import Plus from "lucide-solid/icons/plus";
import { createSignal, Match, Show, Switch } from "solid-js";
import { t } from "../../i18n";
import { closeOverlay } from "../../state/overlay";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Loaded } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { PerHost } from "../hosts/PerHost";
import { LocalServers } from "./LocalServers";
import { createProviders, describeSource } from "./list";
import { ProviderForm } from "./ProviderForm";
import { ProviderList } from "./ProviderList";
import { ProviderView } from "./ProviderView";
import "./providers.css";

/** `query` opens the provider with that id, or else searches. A plus opens the form for a new one. */
export function Providers(props: { query?: string }) {
  const load = createProviders();
  const [editing, setEditing] = createSignal(props.query === "+");
  const [id, setId] = createSignal(editing() ? undefined : props.query);
  const all = () => load.value()?.providers ?? [];
  const provider = () => all().find((it) => it.id === id());

  async function saved(id: string) {
    await load.reload();
    setEditing(false);
    setId(all().find((it) => it.id === id)?.id);
  }

  return (
    <div class="providers">
      <Loaded load={load}>
        {(list) => (
          <Switch>
            <Match when={editing()}>
              <ProviderForm provider={provider()} all={all()} onSaved={saved} onBack={() => setEditing(false)} />
            </Match>
            <Match when={provider()}>
              {(shown) => <ProviderView provider={shown()} onEdit={() => setEditing(true)} onBack={() => setId()} />}
            </Match>
            <Match when={true}>
              <Show when={list().problem}>{(problem) => <Notice level="error" text={problem()} />}</Show>
              <LocalServers known={all()} quiet />
              <ProviderList providers={all()} query={id()} describe={describeSource} onPick={setId}>
                <Button icon={Plus} onClick={() => setEditing(true)}>
                  {t("providers.add")}
                </Button>
              </ProviderList>
            </Match>
          </Switch>
        )}
      </Loaded>
    </div>
  );
}

export function ProviderDialog(props: { query: string }) {
  return (
    <Form title={t("settings.providers")} class="form-long provider-dialog" onClose={closeOverlay}>
      <PerHost>
        <Providers query={props.query} />
      </PerHost>
    </Form>
  );
}
