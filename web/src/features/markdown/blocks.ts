import { Marked, type MarkedToken, type TokensList } from "marked";
import { maths, withoutOpenMaths } from "./maths";

// With no HTML tokenizers a tag is ordinary text, and the Markdown around it still works.
const tokenizer = { html: () => undefined, tag: () => undefined };
const marked = new Marked({ breaks: true, tokenizer }, maths);

export const parse = (text: string) => marked.lexer(text) as MarkedToken[] & Pick<TokensList, "links">;

/** In a file, unlike in a message, a line end is no line break, and front matter is code. */
export function parseFile(text: string): MarkedToken[] {
  const [raw = "", yaml] = /^---\n([\w"'#].*?)\n---(?:\n|$)/s.exec(text) ?? [];
  const body = new Marked({ tokenizer }, maths).lexer(text.slice(raw.length)) as MarkedToken[];
  return yaml ? [{ type: "code", lang: "yaml", raw, text: yaml }, ...body] : body;
}

/** The last block can still join the one before it: "2" becomes "2. b", the next item of a list. */
const OPEN_BLOCKS = 2;

/**
 * Returns a parser for a text that grows. It reads only the open blocks again, and returns the
 * finished ones as the same objects. Link definitions reach across blocks only once it has `ended`.
 */
export function streamParser(): (text: string, ended?: boolean) => MarkedToken[] {
  let seen = "";
  let open = "";
  let finished: MarkedToken[] = [];
  let definesLinks = false;
  return (text, ended) => {
    if (ended && !seen) return parse(text);
    if (!text.startsWith(seen)) {
      seen = "";
      open = "";
      finished = [];
    }
    open = (open + text.slice(seen.length)).replaceAll("\r\n", "\n");
    seen = text;
    const tokens = parse(open);
    definesLinks ||= Object.keys(tokens.links).length > 0;
    if (ended && definesLinks) return parse(text);
    let blocks = tokens.filter((token) => token.type !== "space").length;
    while (blocks > OPEN_BLOCKS && tokens[0] && open.startsWith(tokens[0].raw)) {
      const token = tokens[0];
      tokens.shift();
      finished.push(token);
      open = open.slice(token.raw.length);
      if (token.type !== "space") blocks--;
    }
    return finished.concat(tokens);
  };
}

function closed(text: string): string {
  const start = text.lastIndexOf("\n") + 1;
  const withoutCode = (line: string) => line.replace(/`[^`]*`/g, "c");
  let line = text.slice(start);
  if (withoutCode(line).includes("`")) line = line.endsWith("`") ? line.slice(0, -1) : `${line}\``;
  else line = line.replace(/!?\[([^[\]]*)\]\([^)]*$/, "$1").replace(/(^|\s)\*+$/, "$1");
  line = withoutOpenMaths(line);
  const parts = withoutCode(line).split("**");
  if (parts.length % 2 === 0 && /^\S/.test(parts.at(-1) ?? "")) line = `${line.trimEnd().replace(/\*$/, "")}**`;
  return text.slice(0, start) + line;
}

/** A table is one only once the rule under its head has all its columns. */
function ruled(text: string): string {
  return text.replace(/(?<=^|\n)(\|.*?)(?:\n[|:\- ]*)?$/, (_, head: string) => {
    const cells = head.replace(/^\||(?<!\\)\|\s*$/g, "");
    return cells.trim() && `${head}\n${"|-".repeat(cells.split(/(?<!\\)\|/).length)}|`;
  });
}

/** Closes the code, bold text, link or table head that a stream is in the middle of, so that its marks do not show meanwhile. */
export function closeOpenMarks(tokens: MarkedToken[]): MarkedToken[] {
  const last = tokens.at(-1);
  if (!last || ["code", "maths"].includes(last.type) || /``|~~~/.test(last.raw)) return tokens;
  const text = last.type === "paragraph" ? ruled(closed(last.raw)) : closed(last.raw);
  return text === last.raw ? tokens : tokens.slice(0, -1).concat(parse(text));
}
