// A request to a model that is no part of the conversation.

import type { AssistantMessage, Context } from "@earendil-works/pi-ai";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { retryAfter, withoutKey } from "./requests.ts";

type ChatModel = NonNullable<ExtensionContext["model"]>;

/** Providers may think for a while, but not for ever. */
const LIMIT_MS = 55_000;

export const nameOf = ({ provider, id }: { provider: string; id: string }) => `${provider}/${id}`;

export function findModel({ modelRegistry }: ExtensionContext, name: string): ChatModel {
  const model = modelRegistry.getAvailable().find((it) => nameOf(it) === name);
  if (!model) throw new Error(`No model named ${name} has credentials.`);
  return model;
}

export async function complete(ctx: ExtensionContext, model: ChatModel, context: Context, caller: AbortSignal) {
  const signal = AbortSignal.any([caller, AbortSignal.timeout(LIMIT_MS)]);
  const maxTokens = Math.min(model.maxTokens, 4096);
  let wait = "";
  const onResponse = ({ headers }: { headers: Record<string, string> }) => {
    wait = retryAfter(headers);
  };
  const answer = await ctx.modelRegistry.streamSimple(model, context, { signal, maxTokens, onResponse }).result();
  if (answer.stopReason === "aborted") throw new Error(`There was no answer within ${LIMIT_MS / 1000} seconds.`);
  if (answer.stopReason === "error")
    throw new Error(`${await withoutKey(ctx, model.provider, answer.errorMessage)} ${wait}`.trim());
  return answer;
}

export const user = (content: string) => ({ role: "user" as const, content, timestamp: Date.now() });

/** Without the code fence that models like to put around it. */
export function textOf({ content }: AssistantMessage) {
  const text = content.flatMap((block) => (block.type === "text" ? block.text : [])).join("");
  return text.replace(/^\s*```\w*\n(.*)```\s*$/s, "$1").trim();
}
