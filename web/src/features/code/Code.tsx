import { createMemo, createSignal, For, Index, Show } from "solid-js";
import type { Change } from "../../protocol/generated";
import { GrowingText } from "./GrowingText";
import { createHighlight } from "./highlight";
import type { Span } from "./highlight.worker";
import type { Language } from "./languages";
import "./code.css";

export const splitLines = (text: string) => text.replace(/\r?\n$/, "").split(/\r?\n/);

// Kept here because asking the browser for it forces a layout.
const [selection, setSelection] = createSignal<Range | undefined>(undefined, { equals: false });
document.addEventListener("selectionchange", () => {
  const now = getSelection();
  if (now?.type === "Range") setSelection(now.getRangeAt(0));
  else if (selection()) setSelection(undefined);
});

export function Code(props: {
  lines: string[];
  language?: Language;
  /** The last line is still being written. */
  streaming?: boolean;
  wrap?: boolean;
  number?: (index: number) => number | null | undefined;
  change?: (index: number) => Change | undefined;
}) {
  const lines = createMemo(() => props.lines);
  const highlight = createHighlight(
    createMemo(() => (props.streaming ? lines().slice(0, -1) : lines())),
    () => props.language,
  );
  let element: HTMLPreElement | undefined;
  const selected = createMemo(() => {
    const range = selection();
    return !!element && !!range?.intersectsNode(element);
  });
  // Colouring a line replaces its text node, so that waits while the user has a selection here.
  const coloured = createMemo(
    (shown: Span[][]) => (selected() && highlight().length > shown.length ? shown : highlight()),
    [],
  );
  return (
    <pre ref={element} class="code" data-wrap={props.wrap || undefined} data-numbered={props.number ? "" : undefined}>
      <code>
        <Index each={lines()}>
          {(line, index) => (
            <span class="code-line" data-line={props.number?.(index)} data-change={props.change?.(index)}>
              <Show when={coloured()[index]} fallback={<GrowingText text={line()} />}>
                {(spans) => (
                  <For each={spans()}>{(span) => <span style={{ color: span.color }}>{span.text}</span>}</For>
                )}
              </Show>
              {"\n"}
            </span>
          )}
        </Index>
      </code>
    </pre>
  );
}
