import ChevronRight from "lucide-solid/icons/chevron-right";
import { createSignal, type JSX, Show } from "solid-js";
import { t } from "../../i18n";
import type { Provider } from "../../protocol/generated";
import { takeLostFocus } from "../../ui/focus";
import { Rows } from "../../ui/Rows";

/** The ones that most people look for. */
const FAMILIAR = ["anthropic", "openai", "github-copilot", "google", "openrouter", "azure"];

const rank = ({ id, source }: Provider) => (source ? -1 : [...FAMILIAR, id].indexOf(id));

type Props = {
  providers: Provider[];
  query?: string;
  describe: (provider: Provider) => string;
  onPick: (id: string) => void;
  /** Beside the search field. */
  children?: JSX.Element;
};

export function ProviderList(props: Props) {
  const [query, setQuery] = createSignal(props.query ?? "");
  const text = (it: Provider) => `${it.id} ${it.name} ${it.logins.map(({ label }) => label)}`.toLowerCase();
  const found = () =>
    props.providers.filter((it) => text(it).includes(query().trim().toLowerCase())).sort((a, b) => rank(a) - rank(b));
  return (
    <>
      <div class="form-row" data-end>
        <input
          ref={takeLostFocus}
          class="field"
          type="text"
          autocomplete="off"
          aria-label={t("providers.search")}
          placeholder={t("providers.search")}
          value={query()}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        {props.children}
      </div>
      <div class="provider-list">
        <Rows label={t("settings.providers")} each={found()} empty={t("common.noMatches")}>
          {(provider) => (
            <button type="button" onClick={() => props.onPick(provider.id)}>
              <span>
                {provider.name} <small>{props.describe(provider)}</small>
              </span>
              <Show when={provider.ready}>
                <span class="badge" data-tone="accent">
                  {t("providers.ready")}
                </span>
              </Show>
              <ChevronRight />
            </button>
          )}
        </Rows>
      </div>
    </>
  );
}
