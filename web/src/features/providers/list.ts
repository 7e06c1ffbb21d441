import { createEffect, on } from "solid-js";
import { t } from "../../i18n";
import type { Provider } from "../../protocol/generated";
import { useHostCall } from "../../state/hostScope";
import { hub } from "../../state/hub";
import { createLoad } from "../../ui/Loaded";

/** Follows changes, from whichever device. */
export function createProviders() {
  const call = useHostCall();
  const load = createLoad(() => call("provider.list", {}));
  createEffect(on(() => hub.setupRevision, load.reload, { defer: true }));
  return load;
}

export function describeSource({ ready, source, sourceName }: Provider): string {
  if (!source) return t("providers.source.none");
  const text = t(`providers.source.${source}`, { name: sourceName ?? "" });
  return ready ? text : t("providers.source.unusable", { source: text });
}

export const countModels = (count: number) => t(count === 1 ? "models.one" : "models.many", { count });
