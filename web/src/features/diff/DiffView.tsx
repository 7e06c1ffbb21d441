import { createEffect, createMemo, createSignal, type JSX, mapArray, on, onCleanup, onMount, Show } from "solid-js";
import { type CustomItemComponentProps, Virtualizer, type VirtualizerHandle } from "virtua/solid";
import { t } from "../../i18n";
import type { FileChange } from "../../protocol/generated";
import { stored } from "../../ui/stored";
import { DiffBar } from "./DiffBar";
import { createFile, type DiffFile, type Row } from "./file";
import { LineView } from "./LineView";
import { FileHead, GapView, Images, Pending } from "./parts";
import { type Commenting, createPicking } from "./picking";
import "../../i18n/later";
import "./diff.css";

type Props = {
  workspace: string;
  files: readonly FileChange[];
  /** The file to scroll to, each time that this is set. */
  goTo?: { path?: string };
  shared?: readonly string[];
  /** Buttons for the head of a file. */
  actions?: (file: FileChange) => JSX.Element;
  revertHunk?: (file: FileChange, hunk: number) => void;
  commenting?: Commenting;
  /** A file has changed on disk since it was listed. */
  onStale?: () => void;
};

/** In anything narrower, two columns of code cannot be read. */
const SPLIT_FROM_PX = 640;
const LINE_PX = 20;
const [wantsSplit, updateSplit] = stored("diffSplit", false);

/** Lighter than the list's own wrapper, which is also hidden until it has been measured, and so styled twice. */
const Placed = (props: CustomItemComponentProps) => (
  <div ref={props.ref} class="diff-row" style={{ top: props.style.top }}>
    {props.children}
  </div>
);

/** The changes to some files, as one list of which only the rows on the screen exist. It fills its parent. */
export function DiffView(props: Props) {
  let scroller!: HTMLElement;
  let list: VirtualizerHandle | undefined;
  const [wide, setWide] = createSignal(true);
  const split = createMemo(() => wantsSplit() && wide());
  const comments = createMemo(() => props.commenting?.comments() ?? []);
  const options = { workspace: props.workspace, split, comments, onStale: () => props.onStale?.() };
  // By their content, so that a list that is read again keeps what has been loaded and opened.
  const files = createMemo(
    mapArray(
      () => props.files.map((file) => JSON.stringify(file)),
      (json) => createFile(JSON.parse(json), options),
    ),
  );
  const rows = createMemo(() => files().flatMap((file) => file.rows()));

  /** The row at the top, which stays in its place when rows come and go above it. */
  let top: { row: Row; index: number; offset: number } | undefined;
  const [current, setCurrent] = createSignal<DiffFile>();

  function onScroll(offset: number) {
    const index = list?.findItemIndex(offset) ?? 0;
    const row = rows()[index];
    top = row && offset > 0 ? { row, index, offset: offset - (list?.getItemOffset(index) ?? 0) } : undefined;
    setCurrent(top?.row.file);
  }

  function keepPlace(now: Row[]) {
    if (!top || now[top.index] === top.row) return;
    const { row, offset } = top;
    const same = now.indexOf(row);
    const inFile = (one: Row) => one.file.change.path === row.file.change.path;
    // The row is gone with another layout, or another version of its file.
    const near = (one: Row) =>
      inFile(one) && one.type === "line" && row.type === "line" && one.after >= row.after && one.before >= row.before;
    const index = [same, now.findIndex(near), now.findIndex(inFile)].find((found) => found >= 0);
    const next = now[index ?? -1];
    if (index === undefined || !next) return onScroll(list?.scrollOffset ?? 0);
    top = { row: next, index, offset: same < 0 ? 0 : offset };
    setCurrent(next.file);
    // The list's own `scrollToIndex` insists for a while, and would undo a scroll that the user is in the middle of.
    scroller.scrollTop = (list?.getItemOffset(index) ?? 0) + top.offset;
  }
  createEffect(on(rows, keepPlace, { defer: true }));

  function goTo(path: string | undefined) {
    const index = rows().findIndex((row) => row.file.change.path === path);
    const row = rows()[index];
    if (!row) return;
    top = { row, index, offset: 0 };
    row.file.setOpen(true);
    list?.scrollToIndex(index);
  }
  createEffect(
    on(
      () => props.goTo,
      (wanted) => goTo(wanted?.path),
    ),
  );

  onMount(() => {
    const observer = new ResizeObserver(() => setWide(scroller.offsetWidth >= SPLIT_FROM_PX));
    observer.observe(scroller);
    onCleanup(() => observer.disconnect());
  });

  const picking = createPicking(() => props.commenting, {
    rows,
    first: () => (top ? top.index + 2 : 0),
    // Two rows more, for the head that covers the top.
    show: (index) =>
      list?.scrollToIndex(top && index < top.index + 3 ? Math.max(0, index - 2) : index, { align: "nearest" }),
  });
  const spoken = () => {
    const { file, side = "after", head = 0 } = picking.cursor() ?? {};
    return (
      file && `${t(`diff.line.${side}`, { number: String(head) })}: ${file.diff()?.[side][head - 1]?.slice(0, 200)}`
    );
  };

  const head = (file: DiffFile) => (
    <FileHead file={file} shared={Boolean(props.shared?.includes(file.change.path))}>
      {props.actions?.(file.change)}
    </FileHead>
  );

  function view(row: Row) {
    const { file } = row;
    switch (row.type) {
      case "line": {
        // The one hunk of a file that is new or gone is the file.
        const revert = file.change.before && file.change.after ? props.revertHunk : undefined;
        return <LineView file={file} line={row} picking={picking} revert={revert?.bind(null, file.change)} />;
      }
      case "head":
        return head(file);
      case "gap":
        return <GapView file={file} gap={row} onReveal={() => scroller.focus()} />;
      case "pending":
        return <Pending file={file} />;
      case "images":
        return <Images file={file} />;
      case "note":
        return <p class="diff-note">{row.text}</p>;
      case "comment":
        return <div class="comment-inline">{props.commenting?.card(row.comment)}</div>;
      case "end":
        return <div class="diff-end" />;
    }
  }

  return (
    <div class="diff">
      <DiffBar
        files={files()}
        split={wide() ? wantsSplit() : undefined}
        hint={props.commenting && t("diff.commentHint")}
        onSplit={(on) => updateSplit(() => on)}
        onGoTo={goTo}
      />
      {/* biome-ignore lint/a11y/useSemanticElements: several may show at once, so it is no landmark */}
      <section
        ref={scroller}
        class="diff-rows"
        role="group"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys scroll it and choose its lines
        tabindex="0"
        aria-label={t("diff.title")}
        aria-description={props.commenting && t("diff.keys")}
        onKeyDown={picking.onKeyDown}
        onBlur={picking.leave}
      >
        <div class="diff-current">
          <Show when={current()?.open() && current()} keyed>
            {head}
          </Show>
        </div>
        <Virtualizer
          ref={(handle) => {
            list = handle;
          }}
          data={rows()}
          item={Placed}
          itemSize={LINE_PX}
          bufferSize={400}
          onScroll={onScroll}
        >
          {view}
        </Virtualizer>
      </section>
      <div class="diff-ring" />
      <p class="visually-hidden" aria-live="polite">
        {spoken()}
      </p>
    </div>
  );
}
