const MOST = 500;

/** Where any of the words is in an element's text, whatever the case. A match may span elements. */
export function findRanges(element: Element, words: string[]): Range[] {
  const wanted = words.filter(Boolean).map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  if (wanted.length === 0) return [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const pieces: { node: Node; start: number }[] = [];
  let text = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    pieces.push({ node, start: text.length });
    text += node.textContent;
  }

  let index = 0;
  /** Offsets only rise, so the search for their nodes goes on where it left off. */
  function place(offset: number, past: 0 | 1): [Node, number] {
    while ((pieces[index + 1]?.start ?? Infinity) + past <= offset) index++;
    const { node = element, start = 0 } = pieces[index] ?? {};
    return [node, offset - start];
  }

  const ranges: Range[] = [];
  for (const match of text.matchAll(new RegExp(wanted.join("|"), "giu"))) {
    const range = new Range();
    range.setStart(...place(match.index, 0));
    range.setEnd(...place(match.index + match[0].length, 1));
    if (ranges.push(range) === MOST) break;
  }
  return ranges;
}
