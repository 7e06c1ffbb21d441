import type { Problem } from "./generated";

/** What a rejected call threw. An `Error` of the browser's has a message too. */
export function asProblem(thrown: unknown): Problem {
  const { code = "failed", message, hint } = thrown as Partial<Problem>;
  return { code, message: message ?? String(thrown), hint };
}

/** What failed and what to try, as one text. */
export function explain(thrown: unknown): string {
  const { message, hint } = asProblem(thrown);
  // Hints mark commands as a terminal would.
  return hint ? `${message.replace(/(?<![.?!])$/, ".")} ${hint.replace(/`([^`]+)`/g, "“$1”")}` : message;
}
