// Which models make images: Pi's, and Azure's, of which Pi knows none.

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ModelRef } from "../../web/src/protocol/generated.ts";
import { inForce } from "../services/azure.ts";
import { nameOf } from "../side.ts";
import { AZURE_MODELS } from "./azure.ts";

const isFlux = ({ id }: ModelRef) => /flux/i.test(id);

/** Those with credentials. Azure's come last unless they are known to be deployed. */
export async function imageModels(ctx: ExtensionContext): Promise<ModelRef[]> {
  const own = (await ctx.modelRegistry.getAvailableOfType("image")).map(({ provider, id }) => ({ provider, id }));
  if (!ctx.modelRegistry.getProviderAuthStatus("azure").configured) return own;
  const deployed = Object.keys(inForce(ctx).deployments).filter((id) => /^(gpt-image|flux)/i.test(id));
  const onAzure = (ids: string[]) => ids.map((id) => ({ provider: "azure", id }));
  return [...onAzure(deployed), ...own, ...onAzure(AZURE_MODELS.filter((id) => !deployed.includes(id)))];
}

/** Only OpenAI's can be asked to leave the background out, and only through an API for images alone. */
export function canBeTransparent({ modelRegistry }: ExtensionContext, { provider, id }: ModelRef) {
  const api = modelRegistry.findOfType("image", provider, id)?.api;
  return api ? api === "openrouter-images" && id.includes("gpt-image") : !isFlux({ provider, id });
}

type Wish = { model?: string; setting: string; flux?: boolean; transparent?: boolean };

export async function chooseModel(ctx: ExtensionContext, { model, setting, flux, transparent }: Wish) {
  const all = await imageModels(ctx);
  const name = model || (flux && !/flux/i.test(setting) ? "" : setting);
  if (name) {
    // Azure may have a deployment of any name.
    const isOnAzure = name.startsWith("azure/") && all.some((it) => it.provider === "azure");
    const named = all.find((it) => nameOf(it) === name) ?? all.find((it) => it.id === name);
    if (named || isOnAzure) return named ?? { provider: "azure", id: name.slice("azure/".length) };
    throw new Error(`No image model named ${name} has credentials. Settings lists those that have.`);
  }
  const fluxes = all.filter(isFlux);
  const able = transparent ? all.find((it) => canBeTransparent(ctx, it)) : undefined;
  const chosen = flux ? (fluxes.find((it) => it.provider === "azure") ?? fluxes[0]) : (able ?? all[0]);
  if (!chosen) throw new Error("No provider of image models is set up. Add Azure, OpenRouter or Radius in Settings.");
  return chosen;
}
