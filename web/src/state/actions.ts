// The actions by name, so that a button anywhere does just what the palette does. frame/actions.tsx says what that is.
import { type Key, t } from "../i18n";
import { toastProblem } from "../ui/toast";

export type Action = {
  keys?: string;
  /** Its names after a slash. The menu lists the first. */
  commands?: string[];
  /** False when there is nothing for it to act on. */
  enabled?: () => boolean;
  /** The argument is what follows a slash command. */
  run: (argument?: string) => unknown;
};

type Named<K> = K extends `action.${infer Name}` ? Name : never;

/** An action has the name of its title's key. */
export type ActionName = Named<Key>;

export const actions = {} as Record<ActionName, Action>;

/** Those that the palette, the shortcuts and the slash menu offer. */
export const allActions: (Action & { name: ActionName; title: () => string })[] = [];

export function provideActions(table: typeof actions) {
  Object.assign(actions, table);
  for (const name of Object.keys(table) as ActionName[]) {
    allActions.push({ ...table[name], name, title: () => t(`action.${name}`) });
  }
}

export const canPerform = (name: ActionName) => actions[name].enabled?.() !== false;

export function perform(name: ActionName, argument?: string) {
  Promise.resolve(actions[name].run(argument)).catch(toastProblem);
}
