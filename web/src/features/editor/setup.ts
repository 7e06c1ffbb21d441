// How CodeMirror behaves and looks.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  LanguageDescription,
  syntaxHighlighting,
} from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { unifiedMergeView } from "@codemirror/merge";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, Text } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { type Key, t } from "../../i18n";
import { nameOf } from "../../ui/paths";

const token = (name: string) => `var(--syntax-token-${name})`;

const colours = HighlightStyle.define([
  { tag: [tags.comment, tags.meta], color: token("comment") },
  { tag: [tags.keyword, tags.tagName], color: token("keyword") },
  { tag: [tags.string, tags.regexp], color: token("string") },
  { tag: [tags.literal, tags.atom, tags.escape], color: token("constant") },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: token("function") },
  { tag: [tags.typeName, tags.className, tags.attributeName], color: token("parameter") },
  { tag: [tags.punctuation, tags.operator], color: token("punctuation") },
  { tag: [tags.link, tags.url], color: token("link") },
  { tag: tags.inserted, color: token("inserted") },
  { tag: tags.deleted, color: token("deleted") },
  { tag: [tags.heading, tags.strong], fontWeight: "var(--weight-bold)" },
  { tag: tags.emphasis, fontStyle: "italic" },
]);

/** CodeMirror's own words for its search, and ours. */
const searchWords: Record<string, Key> = {
  Find: "editor.find",
  Replace: "editor.replace",
  next: "editor.next",
  previous: "editor.previous",
  "match case": "editor.matchCase",
  regexp: "editor.regex",
  "by word": "editor.wholeWords",
  replace: "editor.replace",
  "replace all": "editor.replaceAll",
  close: "common.close",
};

/** Read each time that the search opens, so in the language of that moment. */
const phrases = new Proxy<Record<string, string>>(searchWords, {
  get: (_, name: string) => t(searchWords[name] as Key),
});

export const basics: Extension = [
  // The hub deals with line ends. A lone "\r" is a character of its line, and is saved as one.
  EditorState.lineSeparator.of("\n"),
  EditorView.clipboardInputFilter.of((text) => text.replaceAll("\r\n", "\n")),
  EditorState.phrases.of(phrases),
  EditorView.lineWrapping,
  lineNumbers(),
  highlightActiveLineGutter(),
  highlightSpecialChars(),
  history(),
  bracketMatching(),
  indentOnInput(),
  search({ top: true }),
  syntaxHighlighting(colours),
  keymap.of([...defaultKeymap, ...searchKeymap, ...historyKeymap]),
];

/** A file that is only read keeps its caret, for selecting by keyboard, and brings up no keyboard on a phone. */
export function access(path: string, writes: boolean, text: string): Extension {
  const attributes = { "aria-label": path, inputmode: writes ? "text" : "none", tabindex: "0" };
  return [
    EditorState.readOnly.of(!writes),
    EditorView.contentAttributes.of(attributes),
    writes ? [keymap.of([indentWithTab]), indentUnit.of(/^(\t| {2}(?: {2})?)/m.exec(text)?.[1] ?? "  ")] : [],
  ];
}

/** Text is readable without colours, so a grammar that does not load is no failure. */
export async function grammar(path: string): Promise<Extension> {
  const language = LanguageDescription.matchFilename(languages, nameOf(path));
  return (await language?.load().catch(() => undefined)) ?? [];
}

function choice(type: "accept" | "reject", choose: (event: MouseEvent) => void) {
  const textContent = t(type === "accept" ? "editor.keepMine" : "editor.takeDisk");
  const button = Object.assign(document.createElement("button"), { className: "button", textContent, onclick: choose });
  Object.assign(button.dataset, { variant: "secondary", size: "small" });
  return button;
}

/** Shows where the text differs from the disk's, with a choice at each place. */
export const comparison = (original: string): Extension =>
  unifiedMergeView({ original: Text.of(original.split("\n")), mergeControls: choice, gutter: false });
