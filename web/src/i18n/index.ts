import { createSignal } from "solid-js";
import access from "../features/access/words";
import composer from "../features/composer/words";
import history from "../features/history/words";
import markdown from "../features/markdown/words";
import models from "../features/models/words";
import notices from "../features/notices/words";
import offline from "../features/offline/words";
import processes from "../features/processes/words";
import recovery from "../features/recovery/words";
import safety from "../features/safety/words";
import search from "../features/search/words";
import settings from "../features/settings/words";
import signin from "../features/signin/words";
import transcript from "../features/transcript/words";
import voice from "../features/voice/words";
import frame from "../frame/words";
import type { LaterKey } from "./later";
import common from "./words";

const english = {
  ...common,
  ...access,
  ...composer,
  ...frame,
  ...history,
  ...markdown,
  ...models,
  ...notices,
  ...offline,
  ...processes,
  ...recovery,
  ...safety,
  ...search,
  ...settings,
  ...signin,
  ...transcript,
  ...voice,
};

export type Key = keyof typeof english | LaterKey;

/** All the words of a language other than English. */
export type Pack = Record<Key, string>;

export const table: Partial<Pack> = english;

export const learn = (words: Record<LaterKey, string>) => Object.assign(table, words);

/** `locale` is how dates and numbers are written. language.ts sets both. */
const [inUse, use] = createSignal<{ locale: string; pack?: Pack }>({ locale: "en" });

export { use };

export const locale = () => inUse().locale;

/**
 * The interface text for a key, with each `{name}` filled in from `values`. A number is written as the locale writes a
 * quantity, so give a port or the like as a string. Call it where Solid tracks, so that it follows the language.
 */
export function t(key: Key, values: Record<string, string | number> = {}): string {
  return (inUse().pack?.[key] ?? table[key] ?? key).replace(/\{(\w+)\}/g, (placeholder, name: string) =>
    (values[name] ?? placeholder).toLocaleString(locale()),
  );
}
