// Grammars are slow to compile and to run, so they stay off the thread that scrolls.
import {
  createCssVariablesTheme,
  createHighlighterCoreSync,
  type GrammarState,
  type LanguageRegistration,
} from "shiki/core";
import { createJavaScriptRegexEngine } from "shiki/engine/javascript";

export type Span = { text: string; color?: string };
export type Request =
  | { type: "grammar"; grammar: LanguageRegistration[] }
  /** The lines that follow those already sent for this block. */
  | { type: "lines"; block: number; language: string; lines: string[] }
  | { type: "close"; block: number };
export type Reply = { block: number; lines: Span[][] };

const theme = createCssVariablesTheme({ variablePrefix: "--syntax-" });
const highlighter = createHighlighterCoreSync({
  themes: [theme],
  langs: [],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
});
const states = new Map<number, GrammarState | undefined>();

self.onmessage = ({ data }: MessageEvent<Request>) => {
  if (data.type === "grammar") return highlighter.loadLanguageSync(data.grammar);
  if (data.type === "close") return void states.delete(data.block);
  const { tokens, grammarState } = highlighter.codeToTokens(data.lines.join("\n"), {
    lang: data.language,
    theme: "css-variables",
    grammarState: states.get(data.block),
    tokenizeMaxLineLength: 1000,
    // The first line pays for compiling the grammar, and would run into a time limit.
    tokenizeTimeLimit: 0,
  });
  states.set(data.block, grammarState);
  const lines = tokens.map((line) => line.map(({ content, color }) => ({ text: content, color })));
  self.postMessage({ block: data.block, lines } satisfies Reply);
};
