import { type Accessor, createEffect, createSignal, onCleanup } from "solid-js";
import type { Reply, Request, Span } from "./highlight.worker";
import { type Language, loadGrammar } from "./languages";

/** Few enough lines that drawing one reply fits in a frame. */
const BATCH = 60;

let worker: Worker | undefined;
let nextBlock = 0;
const grammars = new Map<Language, Promise<void>>();
const waiting = new Map<number, (lines: Span[][]) => void>();

function post(request: Request) {
  if (!worker) {
    worker = new Worker(new URL("./highlight.worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => waiting.get(data.block)?.(data.lines);
  }
  worker.postMessage(request);
}

function prepare(language: Language): Promise<void> {
  const ready = grammars.get(language) ?? loadGrammar(language).then((grammar) => post({ type: "grammar", grammar }));
  grammars.set(language, ready);
  return ready;
}

/** A block of code whose lines are each sent to the worker once, a batch at a time. */
function openBlock(language: Language, publish: (lines: Span[][]) => void) {
  const block = nextBlock++;
  const sent: string[] = [];
  let wanted: string[] = [];
  let coloured: Span[][] = [];
  let ready = false;

  function send() {
    if (!ready || coloured.length < sent.length || !waiting.has(block)) return;
    const lines = wanted.slice(sent.length, sent.length + BATCH);
    sent.push(...lines);
    if (lines.length > 0) post({ type: "lines", block, language, lines });
  }

  waiting.set(block, (lines) => {
    coloured = coloured.concat(lines);
    publish(coloured);
    send();
  });
  prepare(language).then(
    () => {
      ready = true;
      send();
    },
    // The code is still there to read, and the next block tries again.
    () => grammars.delete(language),
  );

  return {
    continues: (next: Language | undefined, lines: string[]) =>
      next === language && sent.every((line, index) => line === lines[index]),
    want(lines: string[]) {
      wanted = lines;
      send();
    },
    close() {
      waiting.delete(block);
      if (sent.length > 0) post({ type: "close", block });
    },
  };
}

/** The colours of the first so many of `lines`; more follow as the worker gets to them. */
export function createHighlight(
  lines: Accessor<string[]>,
  language: Accessor<Language | undefined>,
): Accessor<Span[][]> {
  const [coloured, setColoured] = createSignal<Span[][]>([]);
  let block: ReturnType<typeof openBlock> | undefined;
  createEffect(() => {
    const name = language();
    if (!block?.continues(name, lines())) {
      block?.close();
      setColoured([]);
      block = name && openBlock(name, setColoured);
    }
    block?.want(lines());
  });
  onCleanup(() => block?.close());
  return coloured;
}
