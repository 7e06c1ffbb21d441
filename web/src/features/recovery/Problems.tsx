import X from "lucide-solid/icons/x";
import { For, Show } from "solid-js";
import { t } from "../../i18n";
import { onNotification } from "../../protocol/connection";
import { explain } from "../../protocol/problem";
import { hub } from "../../state/hub";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { stored } from "../../ui/stored";

/** The messages that the user has read. One that goes away and comes back is news again. */
const [known, updateKnown] = stored<string[]>("problems", []);
onNotification(({ method, params }) => {
  if (method !== "hub.status" || known().length === 0) return;
  updateKnown((all) => all.filter((text) => params.problems.some(({ message }) => message === text)));
});

export function Problems() {
  const news = () => hub.problems.filter(({ message }) => !known().includes(message));
  return (
    <Show when={news().length > 0}>
      <div class="problems">
        <For each={news()}>
          {(problem) => (
            <Notice level="error" title={t("recovery.storage")} text={explain(problem)}>
              <Button
                icon={X}
                label={t("common.dismiss")}
                onClick={() => updateKnown((all) => [...all, problem.message])}
              />
            </Notice>
          )}
        </For>
      </div>
    </Show>
  );
}
