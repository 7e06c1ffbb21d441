// Which words of a changed line are new.
import type { Span } from "../code/highlight.worker";

type Range = [start: number, end: number];
export type Piece = Span & { marked: boolean };

/** Scripts without spaces are compared letter by letter. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?!\p{sc=Han})[\p{L}\p{N}\p{M}_])+|\s+|./gsu;
/** Keeps the comparison of one line far below a frame. */
const MOST_CELLS = 20_000;
/** With less than this share in common, the lines are two lines and not two versions of one. */
const ALIKE = 0.35;

/** For each of `words`, whether it is in their longest common subsequence with `others`. */
function common(words: string[], others: string[]): boolean[] {
  const kept = words.map(() => false);
  if (words.length * others.length > MOST_CELLS) return kept;
  const width = others.length + 1;
  const table = new Uint16Array((words.length + 1) * width);
  const at = (row: number, column: number) => table[row * width + column] ?? 0;
  for (let row = words.length - 1; row >= 0; row--) {
    for (let column = others.length - 1; column >= 0; column--) {
      table[row * width + column] =
        words[row] === others[column]
          ? at(row + 1, column + 1) + 1
          : Math.max(at(row + 1, column), at(row, column + 1));
    }
  }
  for (let row = 0, column = 0; row < words.length && column < others.length; ) {
    if (words[row] === others[column]) {
      kept[row++] = true;
      column++;
    } else if (at(row + 1, column) >= at(row, column + 1)) row++;
    else column++;
  }
  return kept;
}

/** How many items two sequences share at their start, and then at their end. */
export function sharedEnds(one: ArrayLike<string>, other: ArrayLike<string>): [number, number] {
  const most = Math.min(one.length, other.length);
  let start = 0;
  let end = 0;
  while (start < most && one[start] === other[start]) start++;
  while (start + end < most && one[one.length - 1 - end] === other[other.length - 1 - end]) end++;
  return [start, end];
}

/** The parts of `text` that `other` lacks. */
export function changedWords(text: string, other: string): Range[] {
  const [words, others] = [text.match(WORD) ?? [], other.match(WORD) ?? []];
  const [start, end] = sharedEnds(words, others);
  const kept = common(words.slice(start, words.length - end), others.slice(start, others.length - end));
  const ranges: Range[] = [];
  let offset = 0;
  let same = 0;
  for (const [index, word] of words.entries()) {
    const last = ranges.at(-1);
    if (kept[index - start] ?? true) same += word.trim().length;
    // A space between two new words belongs to the change.
    else if (last && !text.slice(last[1], offset).trim()) last[1] = offset + word.length;
    else ranges.push([offset, offset + word.length]);
    offset += word.length;
  }
  const letters = (line: string) => line.replace(/\s/g, "").length;
  return same * 2 < ALIKE * (letters(text) + letters(other)) ? [] : ranges;
}

/** Cuts coloured spans where a mark starts or ends. */
export function cut(spans: Span[], marks: Range[]): Piece[] {
  const pieces: Piece[] = [];
  let offset = 0;
  for (const { text, color } of spans) {
    for (let done = 0; done < text.length; ) {
      const [start, end] = marks.find(([, end]) => end > offset + done) ?? [Infinity, Infinity];
      const marked = start <= offset + done;
      const next = (marked ? end : start) - offset;
      pieces.push({ text: text.slice(done, next), color, marked });
      done = next;
    }
    offset += text.length;
  }
  return pieces;
}
