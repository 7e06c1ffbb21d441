// The words for a call and for a run of calls.
import { t } from "../../i18n";
import type { Call, Item } from "../../protocol/generated";
import { splitLines } from "../code/Code";
import { entries, exitCode, groupMatches, splitNote } from "./output";

const GROUPS = {
  read: "read",
  write: "edit",
  edit: "edit",
  shell: "shell",
  grep: "search",
  find: "search",
  list: "search",
  script: "other",
  artifact: "other",
  comment: "other",
  browse: "browse",
  speak: "other",
  schedule: "other",
  other: "other",
} as const;
type Group = (typeof GROUPS)[Call["type"]];

const counted = (what: "lines" | "matches" | "entries" | "images" | `run.${Group}`, count: number) =>
  t(`transcript.${what}.${count === 1 ? "one" : "many"}`, { count });

export function subjectOf(call: Call): string | undefined {
  switch (call.type) {
    case "shell":
      return call.command.slice(0, 300);
    case "script":
      return call.code.slice(0, 300);
    case "grep":
    case "find":
      return call.path && call.path !== "." ? t("transcript.searchIn", call) : call.pattern;
    case "artifact":
      return call.title;
    case "comment":
      return call.reply.slice(0, 300);
    case "browse":
      return (call.subject || (call.view?.url ?? "")).slice(0, 300);
    case "speak":
      return call.text.slice(0, 300);
    case "schedule":
      return call.prompt.slice(0, 300);
    case "other":
      return undefined;
    default:
      return call.path;
  }
}

/** A shortened item is not counted, as the figure would be wrong. */
export function resultOf({ call, status, unrun, text, truncated, images }: Item): string | undefined {
  if (unrun) return t("transcript.result.unrun");
  if (status === "denied") return t("transcript.result.denied");
  if (status === "failed") {
    const code = exitCode(text);
    return code ? t("transcript.result.exit", { code }) : t("transcript.result.failed");
  }
  if (status !== "done") return undefined;
  if (call?.type === "browse") return undefined;
  if (images) return counted("images", images);
  if (call?.type === "read" && call.line > 1) return t("transcript.result.from", call);
  if (truncated) return undefined;
  switch (call?.type) {
    case "read":
      return counted("lines", text ? splitLines(splitNote(text).body).length : 0);
    case "write":
      return counted("lines", call.content ? splitLines(call.content).length : 0);
    case "grep":
      return counted("matches", groupMatches(text).flatMap((file) => file.lines.filter((line) => line.hit)).length);
    case "find":
    case "list":
      return counted("entries", entries(text).length);
  }
}

/** A command has run even if it has failed. */
export const hasHappened = ({ call, status, unrun }: Item) =>
  status === "done" || (status === "failed" && !unrun && call?.type === "shell");

/** "Read 2 files, ran 1 command": what the calls have done so far, with each file counted once. */
export function describeRun(calls: Item[]): string {
  const groups = new Map<Group, Set<string>>();
  for (const { id, call } of calls.filter(hasHappened)) {
    if (!call) continue;
    const group = GROUPS[call.type];
    const thing = group !== "search" && "path" in call ? call.path : id;
    groups.set(group, (groups.get(group) ?? new Set<string>()).add(thing));
  }
  const text = [...groups].map(([group, things]) => counted(`run.${group}`, things.size)).join(t("common.comma"));
  return text ? text.charAt(0).toUpperCase() + text.slice(1) : t("transcript.run.calls", { count: calls.length });
}
