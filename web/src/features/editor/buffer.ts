// An open file: its editor, what the disk has, and how the two relate. It lasts as long as its tab.
import { Compartment, type Extension, Text, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { batch, createEffect, createMemo, createRoot, createSignal, on, onCleanup, untrack } from "solid-js";
import { call } from "../../protocol/connection";
import type { FileContent, Problem } from "../../protocol/generated";
import { asProblem } from "../../protocol/problem";
import { changeTab, findTab } from "../../state/tabs";
import { commentField } from "../comments/inline";
import { changesBetween, merge } from "./merge";
import { access, basics, comparison, grammar } from "./setup";
import { type Base, keepUnsaved, readUnsaved } from "./unsaved";

export type Buffer = ReturnType<typeof createBuffer>;

const KEEP_AFTER_MS = 300;
const buffers = new Map<string, Buffer>();

function createBuffer(id: string, workspace: string) {
  const kept = readUnsaved(id);
  const path = createMemo((last: string) => findTab(id)?.path ?? last, "");
  const [disk, setDisk] = createSignal<FileContent>();
  const [failure, setFailure] = createSignal<Problem>();
  /** What the edits started from. */
  const [base, setBase] = createSignal<Base | undefined>(kept?.base);
  const [editing, setEditing] = createSignal(Boolean(kept));
  /** Whether a file that can be previewed shows its source. */
  const [source, setSource] = createSignal(Boolean(kept));
  /** During a merge, the number of places that both sides have changed. */
  const [conflicts, setConflicts] = createSignal<number>();
  const [saving, setSaving] = createSignal(false);
  const parts = { access: new Compartment(), grammar: new Compartment(), comparison: new Compartment() };
  const view: EditorView = new EditorView({
    doc: kept?.text,
    extensions: [
      basics,
      commentField,
      Object.values(parts).map((part) => part.of([])),
      EditorView.updateListener.of(({ state }) => setState(state)),
    ],
  });
  const [state, setState] = createSignal(view.state);
  const doc = createMemo(() => state().doc);
  const baseDoc = createMemo(() => Text.of((base()?.text ?? "").split("\n")));
  const dirty = createMemo(() => !doc().eq(baseDoc()));
  const writable = () => Boolean(disk()?.editable) && !failure();
  const stale = () => dirty() && Boolean(disk()) && disk()?.version !== base()?.version;
  /** Rises with each read and each save, which outdate the reads before them. */
  let turn = 0;

  const configure = (part: Compartment, extension: Extension) =>
    view.dispatch({ effects: part.reconfigure(extension) });

  function endMerge() {
    if (conflicts() !== undefined) configure(parts.comparison, []);
    setConflicts();
  }

  function become(text: string, from: Base) {
    // Undo brings back edits that were given up, and never an older state of the disk.
    const annotations = Transaction.addToHistory.of(dirty());
    batch(() => {
      endMerge();
      view.dispatch({ changes: changesBetween(doc().toString(), text), annotations });
      setBase({ text: from.text, version: from.version });
    });
  }

  async function read() {
    if (saving()) return;
    const own = ++turn;
    try {
      const file = await call("file.read", { workspace, path: path() });
      if (own !== turn) return;
      const follows = !dirty() || file.text === doc().toString();
      batch(() => {
        setFailure();
        if (file.version !== disk()?.version || file.editable !== disk()?.editable) setDisk(file);
        if (follows && file.version !== base()?.version) become(file.text, file);
      });
    } catch (problem) {
      if (own === turn) setFailure(asProblem(problem));
    }
  }

  /** The hub refuses it unless the disk has `version`. */
  async function write(version: string | undefined) {
    if (saving()) return;
    const text = doc().toString();
    turn++;
    setSaving(true);
    try {
      const written = await call("file.write", { workspace, path: path(), text, version });
      batch(() => {
        endMerge();
        setBase({ text, ...written });
        setDisk((old) => old && { ...old, text, ...written });
      });
    } catch (problem) {
      // After a conflict, the read brings up the bar that deals with it.
      if (asProblem(problem).code !== "conflict") throw problem;
    } finally {
      setSaving(false);
      void read();
    }
  }

  function reload() {
    const file = disk();
    if (file) become(file.text, file);
  }

  function startMerge() {
    const file = disk();
    if (!file) return;
    const merged = merge(base()?.text ?? "", doc().toString(), file.text);
    become(merged.text, file);
    configure(parts.comparison, comparison(file.text));
    batch(() => {
      setConflicts(merged.conflicts);
      setEditing(true);
      setSource(true);
    });
  }

  const writes = createMemo(() => editing() && (writable() || dirty()));
  createEffect(() => configure(parts.access, access(path(), writes(), untrack(base)?.text ?? "")));
  createEffect(on(path, (now) => grammar(now).then((found) => configure(parts.grammar, found))));
  // Undoing all edits makes the tab clean, and so it catches up.
  createEffect(on(dirty, (now) => now || disk()?.version === base()?.version || reload(), { defer: true }));

  function keep(): boolean {
    const from = base();
    return keepUnsaved(id, dirty() && from ? { text: doc().toString(), base: from } : undefined);
  }
  createEffect(on(dirty, (now) => changeTab(id, "unsaved", now)));
  createEffect(
    on([doc, base], () => {
      const timer = setTimeout(keep, KEEP_AFTER_MS);
      onCleanup(() => clearTimeout(timer));
    }),
  );
  const listening = new AbortController();
  addEventListener("beforeunload", (event) => keep() || event.preventDefault(), { signal: listening.signal });
  onCleanup(() => {
    listening.abort();
    view.destroy();
  });

  return {
    ...{ id, workspace, path, view, state, doc, disk, failure, dirty, stale, writable, saving, conflicts },
    ...{ editing, setEditing, source, setSource, read, reload, startMerge, endMerge },
    /** Where the view was scrolled to when its tab last showed. */
    place: view.scrollSnapshot(),
    save: async () => writable() && dirty() && write(base()?.version),
    overwrite: () => write(disk()?.version),
    recreate: () => write(undefined),
  };
}

export function bufferFor(id: string, workspace: string): Buffer {
  return (
    buffers.get(id) ??
    createRoot((dispose) => {
      const buffer = createBuffer(id, workspace);
      buffers.set(id, buffer);
      createEffect(() => {
        if (findTab(id)) return;
        buffers.delete(id);
        dispose();
      });
      return buffer;
    }, null)
  );
}
