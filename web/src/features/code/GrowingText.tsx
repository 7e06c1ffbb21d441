import { createRenderEffect } from "solid-js";

/** A text node that changes only past what it shares with the new text, so a selection in it survives. */
export function GrowingText(props: { text: string }) {
  const node = document.createTextNode("");
  createRenderEffect((before: string) => {
    const text = props.text;
    if (text === before) return text;
    let shared = text.startsWith(before) ? before.length : 0;
    while (shared < before.length && before[shared] === text[shared]) shared++;
    node.replaceData(shared, before.length - shared, text.slice(shared));
    return text;
  }, "");
  return node;
}
