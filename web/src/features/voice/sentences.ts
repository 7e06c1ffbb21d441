import type { MarkedToken, Token } from "marked";
import { t } from "../../i18n";
import { parse } from "../markdown/blocks";

function wordsOf(tokens: Token[]): string {
  const words = (token: MarkedToken): string => {
    if (token.type === "code") return `${t("voice.code")}\n`;
    if (token.type === "list") return token.items.map((item) => `${wordsOf(item.tokens)}\n`).join("");
    if (token.type === "table") {
      const rows = [token.header, ...token.rows];
      return rows.map((row) => `${row.map((cell) => wordsOf(cell.tokens)).join(", ")}\n`).join("");
    }
    if ("tokens" in token && token.tokens) return wordsOf(token.tokens) + (token.raw.endsWith("\n") ? "\n" : "");
    return "text" in token ? token.text : "\n";
  };
  return (tokens as MarkedToken[]).map(words).join("");
}

/** Markdown as sentences without its marks. Some voices break off in an utterance that is long. */
export const sentences = (markdown: string) =>
  wordsOf(parse(markdown))
    .split(/\n|(?<=[.?!])\s|(?<=[。？！])/)
    .map((sentence) => sentence.trim())
    .filter(Boolean);
