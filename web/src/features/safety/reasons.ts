import type { Call, Cause, EffectKind, Reason } from "../../protocol/generated";

/** The ending of the keys `why.*` and `rule.*` that put a reason into words. */
export type Topic =
  | Exclude<Cause, "permission" | "credential">
  | Exclude<EffectKind, "uses_secret" | "unknown">
  | `${"reads" | "writes"}Credential`;

export function topicOf({ effect, cause }: Reason): Topic {
  if (cause === "credential") return effect === "reads_fs" ? "readsCredential" : "writesCredential";
  if (cause !== "permission") return cause;
  if (effect === "uses_secret") return "secret";
  return effect === "unknown" ? "tool" : effect;
}

/** A secret's subject is its name, a colon and the command. */
export function partsOf(reason: Reason): { secret?: string; subject: string } {
  const [, secret, subject = reason.subject] =
    (reason.cause === "secret" && reason.subject.match(/^(\w+): (.*)/s)) || [];
  return { secret, subject };
}

/** Each topic once, with those of its subjects that the card does not show anyway. */
export function groupReasons(reasons: Reason[], call: Call) {
  const whole = call.type === "shell" ? call.command.trim() : undefined;
  const groups = new Map<Topic, string[]>();
  for (const reason of reasons) {
    const topic = topicOf(reason);
    const { secret, subject } = partsOf(reason);
    const said = !secret && (topic === "tool" || topic === "schedule" || subject.trim() === whole);
    groups.set(topic, [...(groups.get(topic) ?? []), ...(said ? [] : [secret ?? subject])]);
  }
  return [...groups].map(([topic, subjects]) => ({ topic, subjects }));
}
