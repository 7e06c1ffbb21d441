// Asks an endpoint for its models.

import { lookup } from "node:dns/promises";
import { request as http, type IncomingMessage } from "node:http";
import { request as https } from "node:https";
import { isIP } from "node:net";
import { InMemoryCredentialStore } from "@earendil-works/pi-ai";
import { ModelRuntime } from "@earendil-works/pi-coding-agent";
import type { Discovered, DiscoverModels, FoundModel, LocalServers } from "../../web/src/protocol/generated.ts";
import type { Call } from "../service.ts";
import { reachOf } from "./address.ts";
import { asEntry, type Entry, revealed } from "./entry.ts";
import { storedEntry } from "./models.ts";
import { freshRuntime } from "./providers.ts";
import { refuse, refusing } from "./refusal.ts";

const PATIENCE_MS = 15_000;
const LOCAL_PATIENCE_MS = 1500;
const MAX_BYTES = 8 << 20;
const LOCAL_PORTS = "ollama=11434,lmstudio=1234,llama-cpp=8080";
const LOCAL_NAMES: Record<string, string> = { ollama: "Ollama", lmstudio: "LM Studio", "llama-cpp": "llama.cpp" };

const hostOf = (url: URL) => url.hostname.replace(/^\[|\]$/g, "");

/** Connects to `address` itself, so that no second look-up can lead elsewhere. */
async function get(url: URL, address: string, headers: Entry, signal: AbortSignal): Promise<unknown> {
  const options = {
    host: address,
    port: url.port || undefined,
    path: url.pathname + url.search,
    servername: isIP(hostOf(url)) ? undefined : url.hostname,
    headers: { accept: "application/json", ...headers, host: url.host },
    signal,
  };
  const response = await new Promise<IncomingMessage>((resolve, reject) =>
    (url.protocol === "https:" ? https : http)(options, resolve).on("error", reject).end(),
  );
  const status = response.statusCode ?? 0;
  if (status >= 300) {
    response.destroy();
    const hint = status < 400 ? "Redirects are not followed. Enter the final URL." : "Check the URL and the key.";
    refuse("unreachable", `${url.origin}${url.pathname} answered with status ${status}`, hint);
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    size += chunk.length;
    if (size > MAX_BYTES) refuse("unreachable", `${url.host} sent more than 8 MB`);
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    return undefined;
  }
}

/** Reads the lists of OpenAI, Anthropic and Google, with what OpenRouter, vLLM and llama.cpp add. */
function modelsIn(body: unknown): FoundModel[] {
  const all = [body, asEntry(body).data, asEntry(body).models].find(Array.isArray);
  if (!all) refuse("unreachable", "The answer is not a list of models", "Check the URL. It often ends in /v1.");
  const text = (...values: unknown[]) => values.find((it): it is string => typeof it === "string" && it !== "");
  const count = (...values: unknown[]) =>
    values.find((it): it is number => Number.isInteger(it) && Number(it) > 0 && Number(it) < 2 ** 32);
  const has = (list: unknown, word: string) => Array.isArray(list) && list.includes(word);
  const models = all.map(asEntry).flatMap((it): FoundModel[] => {
    const id = text(it.id) ?? text(it.name)?.replace(/^models\//, "");
    if (!id || /embed/i.test(id)) return [];
    const sizes = [it.context_length, it.context_window, it.max_model_len, it.max_input_tokens, it.inputTokenLimit];
    return [
      {
        id,
        name: text(it.display_name, it.displayName, it.id && it.name),
        contextWindow: count(...sizes, asEntry(it.meta).n_ctx),
        maxTokens: count(it.max_tokens, it.outputTokenLimit, asEntry(it.top_provider).max_completion_tokens),
        reasoning: has(it.supported_parameters, "reasoning") || it.thinking === true || undefined,
        input: has(asEntry(it.architecture).input_modalities, "image") ? ["text", "image"] : undefined,
      },
    ];
  });
  return [...new Map(models.map((model) => [model.id, model])).values()];
}

/** The form's key and headers, with variables and commands resolved by Pi. What is stored stays with its origin. */
async function credentials(name: string, config: Entry, url: URL, call: Call) {
  const runtime = await freshRuntime(call);
  const known = runtime.getProvider(name)?.baseUrl ?? "";
  const isHome = URL.canParse(known) && new URL(known).origin === url.origin;
  const hint = "What is stored is sent only to the saved URL. Enter it again, or save first.";
  const { apiKey, headers } = revealed(config, isHome ? storedEntry(name) : {}, hint);
  const trial = await ModelRuntime.create({
    modelsPath: null,
    credentials: new InMemoryCredentialStore(),
    refreshOnCreate: false,
  });
  trial.registerProvider("trial", { apiKey: `${apiKey || "none"}`, headers: headers as Record<string, string> });
  const { auth } = (await trial.getAuth("trial")) ?? {};
  const stored = async () => (isHome ? (await runtime.getAuth(name))?.auth.apiKey : undefined);
  return { key: apiKey ? auth?.apiKey : await stored(), headers: auth?.headers };
}

function dialect(api: unknown, key: string | undefined): [path: string, query: string, headers: Entry] {
  const sent = (name: string, value = key) => (key ? { [name]: value } : {});
  if (api === "anthropic-messages") {
    return ["/v1/models", "limit=1000", { "anthropic-version": "2023-06-01", ...sent("x-api-key") }];
  }
  if (api === "google-generative-ai") return ["/models", "pageSize=1000", sent("x-goog-api-key")];
  return ["/models", "", api === "azure-openai-responses" ? sent("api-key") : sent("authorization", `Bearer ${key}`)];
}

export const discover = refusing(async (params: DiscoverModels, call): Promise<Discovered> => {
  const config = asEntry(params.config);
  const base = `${config.baseUrl}`;
  if (!/^https?:\/\//i.test(base) || !URL.canParse(base)) refuse("invalid", "Enter a URL with http:// or https://");
  const url = new URL(base);
  const found = await lookup(hostOf(url), { all: true }).catch(() =>
    refuse("unreachable", `There is no host ${url.host}`),
  );
  const addresses = found.map(({ address }) => address);
  const barred = addresses.find((address) => reachOf(address) === "never");
  if (barred) refuse("forbidden", `${barred} is a link-local or reserved address, which is never asked`);
  const inside = addresses.filter((address) => reachOf(address) === "private");
  if (inside.some((address) => !params.confirmed?.includes(address))) return { models: [], private: inside };

  const { key, headers } = await credentials(params.name, config, url, call);
  const [path, query, own] = dialect(config.api, key);
  url.pathname = url.pathname.replace(/\/+$/, "") + path;
  url.search ||= query;
  const signal = AbortSignal.any([call.signal, AbortSignal.timeout(PATIENCE_MS)]);
  let cause = "";
  for (const address of addresses) {
    try {
      return { models: modelsIn(await get(url, address, { ...own, ...headers }, signal)), private: [] };
    } catch (error) {
      const { problem, code } = asEntry(error);
      if (problem) throw error;
      // Only the code, since a message may quote a header.
      cause = signal.aborted ? "it took too long" : `${code ?? "no answer"}`;
    }
  }
  return refuse("unreachable", `Could not reach ${url.host}: ${cause}`, "Check the URL, and that the server runs.");
});

export async function findLocal({ ports }: { ports: string | null }): Promise<LocalServers> {
  const probes = [...(ports ?? LOCAL_PORTS).matchAll(/([\w.-]+)=(\d+)/g)].map(async ([, id = "", port]) => {
    const baseUrl = `http://127.0.0.1:${port}/v1`;
    const body = await get(new URL(`${baseUrl}/models`), "127.0.0.1", {}, AbortSignal.timeout(LOCAL_PATIENCE_MS));
    // Ollama without a model says `"data": null`.
    return { id, name: LOCAL_NAMES[id] ?? id, baseUrl, models: asEntry(body).data === null ? [] : modelsIn(body) };
  });
  return { servers: (await Promise.allSettled(probes)).flatMap((it) => (it.status === "fulfilled" ? [it.value] : [])) };
}
