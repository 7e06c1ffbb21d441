// A provider as models.json has it, and as the form edits it.
import type { Level } from "../models/levels";

export const RATES = ["input", "output", "cacheRead", "cacheWrite"] as const;
export const APIS = [
  "openai-completions",
  "openai-responses",
  "anthropic-messages",
  "google-generative-ai",
  "azure-openai-responses",
  "mistral-conversations",
];
/** What the hub sends in place of a secret, and takes as "keep it". */
export const STORED = "(stored)";
/** Pi offers no model without a key. */
export const NO_KEY = "none";

export type ModelConfig = {
  id: string;
  name?: string;
  contextWindow?: number;
  maxTokens?: number;
  input?: string[];
  reasoning?: boolean;
  thinkingLevelMap?: Partial<Record<Level, string | null>>;
  cost?: Partial<Record<(typeof RATES)[number], number>>;
};

type Plain = { name?: string; baseUrl?: string; api?: string; apiKey?: string };

type Config = Plain & {
  headers?: Record<string, string>;
  models?: ModelConfig[];
  modelOverrides?: Record<string, Omit<ModelConfig, "id">>;
};

export type Draft = Required<Plain> & {
  headers: { name: string; value: string }[];
  models: ModelConfig[];
  overrides: ModelConfig[];
};

export function toDraft(config: Config): Draft {
  const { name = "", baseUrl = "", api = "", apiKey = "", headers = {}, models = [], modelOverrides = {} } = config;
  return {
    ...{ name, baseUrl, api, apiKey, models },
    headers: Object.entries(headers).map(([name, value]) => ({ name, value })),
    overrides: Object.entries(modelOverrides).map(([id, model]) => ({ ...model, id })),
  };
}

/** Pi wants all of a model's rates or none. */
function withRates(model: ModelConfig): ModelConfig {
  if (RATES.every((rate) => model.cost?.[rate] === undefined)) return model;
  return { ...model, cost: Object.fromEntries(RATES.map((rate) => [rate, model.cost?.[rate] ?? 0])) };
}

export function toConfig({ name, baseUrl, api, apiKey, headers, models, overrides }: Draft): Config {
  return {
    ...{ name: name.trim(), baseUrl: baseUrl.trim(), api, apiKey: apiKey.trim() },
    headers: Object.fromEntries(headers.filter((it) => it.name.trim()).map((it) => [it.name.trim(), it.value.trim()])),
    models: models.map(withRates),
    // An emptied name keeps the fields that the form does not show, which `{}` would remove.
    modelOverrides: Object.fromEntries(overrides.map(({ id, ...model }) => [id, { name: "", ...model }])),
  };
}
