import { call } from "../../protocol/connection";
import type { Model, ModelRef } from "../../protocol/generated";
import type { Chat } from "../../state/session/chat";
import { stored } from "../../ui/stored";

export const isModel = (model: ModelRef, other: ModelRef | null | undefined) =>
  model.id === other?.id && model.provider === other.provider;

export function currentModel(chat: Chat): Model | undefined {
  return chat.options.value()?.models.find((model) => isModel(model, chat.session()?.view.model));
}

type Facts = Pick<Model, "name" | "contextWindow">;

/** By `provider/id`. Only Pi knows them, and reading a session does not start it. */
const [facts, updateFacts] = stored<Record<string, Facts | undefined>>("models", {});
const key = ({ provider, id }: ModelRef) => `${provider}/${id}`;

export const factsOf = (model: ModelRef | null | undefined) => (model ? facts()[key(model)] : undefined);

export function rememberModel(model: Model) {
  updateFacts((all) => ({ ...all, [key(model)]: { name: model.name, contextWindow: model.contextWindow } }));
}

export async function setModel(chat: Chat, { provider, id }: ModelRef) {
  await call("session.setModel", { session: await chat.id, model: { provider, id } });
}

/** False unless the name is `provider/id`, or the id of exactly one model. */
export async function setModelByName(chat: Chat, name: string): Promise<boolean> {
  const { models } = await chat.options.load();
  const [model, another] = models.filter(({ provider, id }) => name === id || name === `${provider}/${id}`);
  if (!model || another) return false;
  await setModel(chat, model);
  return true;
}

let turn: Promise<unknown> = Promise.resolve();

/** Runs one step at a time, each from what Pi runs by then, so that three quick presses move by three. */
function inTurn(chat: Chat, step: (models: Model[], model: ModelRef | null, thinking: string | null) => unknown) {
  const done = turn.then(async () => {
    const { models } = await chat.options.load();
    const { model, thinking } = await call("session.read", { session: await chat.id, limit: 1 });
    await step(models, model, thinking);
  });
  turn = done.catch(() => {});
  return done;
}

export const cycleModel = (chat: Chat, step: 1 | -1) =>
  inTurn(chat, (models, now) => {
    const next = models.at((models.findIndex((model) => isModel(model, now)) + step) % models.length);
    return next && setModel(chat, next);
  });

export const cycleThinking = (chat: Chat) =>
  inTurn(chat, async (models, model, now) => {
    const levels = models.find((one) => isModel(one, model))?.levels ?? [];
    const thinking = levels[(levels.indexOf(now ?? "") + 1) % levels.length];
    return thinking && call("session.setModel", { session: await chat.id, thinking });
  });
