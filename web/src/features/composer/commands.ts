import type { Command } from "../../protocol/generated";
import { allActions } from "../../state/actions";

/** Pi's terminal commands that Piazza has no view for. They mean nothing to a model. */
export const terminalCommands = ["share", "scoped-models", "changelog", "bug"];

export function parseCommand(text: string): { name: string; argument: string } | undefined {
  const [, name, argument = ""] = text.match(/^\/(\S+)\s*(.*)$/s) ?? [];
  return name ? { name, argument } : undefined;
}

export const actionFor = (name: string) => allActions.find(({ commands }) => commands?.includes(name));

export type Suggestion = { name: string; description: string; source?: Command["source"] };

/** The commands whose name holds what was typed, with those that start with it first. */
export function suggest(typed: string, offered: Command[]): Suggestion[] {
  // A name that the menu does not list is still meant as it is typed.
  if (terminalCommands.includes(typed)) return [];
  const own = allActions.flatMap(({ commands = [], title }) =>
    commands.filter((name, index) => index === 0 || name === typed).map((name) => ({ name, description: title() })),
  );
  const place = ({ name }: Suggestion) => name.toLowerCase().indexOf(typed.toLowerCase());
  const rank = (one: Suggestion) => (one.name === typed ? -1 : Math.min(place(one), 1));
  return [...offered.filter(({ name }) => !actionFor(name)), ...own]
    .filter((one) => place(one) >= 0)
    .sort((a, b) => rank(a) - rank(b));
}
