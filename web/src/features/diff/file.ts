// One file of a diff: what has been loaded of it, and the rows that it takes.
import { createMemo, createSignal } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { FileChange, FileDiff, ReviewComment } from "../../protocol/generated";
import { asProblem, explain } from "../../protocol/problem";
import { formatBytes } from "../../ui/format";
import { languageOfPath } from "../code/languages";
import { createColours } from "./colours";
import { fetchImage, isImage } from "./images";
import { type Gap, type Line, layOut, numberOn, onlyLineEnds, type Side } from "./lines";

export type Quote = Omit<ReviewComment, "text">;
export type Draft = ReviewComment & { id: string };
type Part =
  | Line
  | Gap
  | { type: "head" | "pending" | "images" | "end" }
  | { type: "note"; text: string }
  | { type: "comment"; comment: Draft };
/** `key` tells it from the other rows of its file. */
export type Row = Part & { file: DiffFile; key: string };

export type DiffFile = {
  change: FileChange;
  diff: () => FileDiff | undefined;
  failure: () => string | undefined;
  load: () => Promise<void>;
  open: () => boolean;
  setOpen: (open: boolean) => void;
  /** Shows hidden lines. */
  reveal: (from: number, to: number) => void;
  /** A file that is new or gone has one side, in either layout. */
  split: () => boolean;
  colours: Record<Side, ReturnType<typeof createColours>>;
  image: (side: Side) => Promise<string | undefined>;
  rows: () => Row[];
};

export const sideOf = ({ removed }: Quote): Side => (removed ? "before" : "after");
export const lastLine = ({ line, quote }: Quote) => line + quote.split("\n").length - 1;

/** What the lines do not say. */
function notes({ before, after, binary }: FileChange, diff: FileDiff): string[] {
  const said: string[] = [];
  if (before && after && before.mode !== after.mode) {
    said.push(t("diff.mode", { before: t(`diff.${before.mode}`), after: t(`diff.${after.mode}`) }));
  } else if ((after ?? before)?.mode === "link") said.push(t("diff.isLink"));
  else if (!before && after?.mode === "executable") said.push(t("diff.isExecutable"));

  if (before?.version === after?.version || (diff.text && diff.hunks.length === 0)) {
    said.push(t(before && after ? "diff.same" : "diff.empty"));
  } else if (!diff.text) {
    const sizes = [before && formatBytes(diff.sizeBefore), after && formatBytes(diff.sizeAfter)];
    said.push(t(binary ? "diff.binary" : "diff.large", { size: sizes.filter(Boolean).join(" → ") }));
  } else if (onlyLineEnds(diff)) said.push(t("diff.lineEnds"));
  return said;
}

function keyOf(part: Part): string {
  if (part.type !== "line") return JSON.stringify(part);
  return `${part.before} ${part.after} ${part.only}`;
}

type Options = { workspace: string; split: () => boolean; comments: () => readonly Draft[]; onStale: () => void };

export function createFile(change: FileChange, options: Options): DiffFile {
  const { workspace } = options;
  const { path } = change;
  const [diff, setDiff] = createSignal<FileDiff>();
  const [failure, setFailure] = createSignal<string>();
  const [open, setOpen] = createSignal(true);
  const [revealed, setRevealed] = createSignal<[number, number][]>([]);
  const images: Partial<Record<Side, Promise<string | undefined>>> = {};
  const language = languageOfPath(path);
  const split = () => options.split() && Boolean(change.before && change.after);
  let loading = false;

  async function load() {
    if (loading) return;
    loading = true;
    setFailure();
    const [before, after] = [change.before ?? undefined, change.after ?? undefined];
    await call("diff.read", { workspace, path, before, after }).then(setDiff, (problem) => {
      setFailure(explain(problem));
      if (asProblem(problem).code === "conflict") options.onStale();
    });
    loading = false;
  }

  function body(loaded: FileDiff): Part[] {
    // A comment shows in any diff that has its quote in the same place.
    const comments = options.comments().filter((one) => {
      const lines = () => loaded[sideOf(one)].slice(one.line - 1, lastLine(one));
      return one.path === path && lines().join("\n") === one.quote;
    });
    const wanted = (line: Line) =>
      revealed().some(([from, to]) => line.after >= from && line.after <= to) ||
      comments.some((one) => line[sideOf(one)] >= one.line && line[sideOf(one)] <= lastLine(one));
    const under = (line: Line) => comments.filter((one) => numberOn(line, sideOf(one)) === lastLine(one));
    return [
      ...notes(change, loaded).map((text): Part => ({ type: "note", text })),
      ...(isImage(change) ? [{ type: "images" } as const] : []),
      ...(loaded.hunks.length > 0 ? layOut(loaded, split(), wanted) : []).flatMap((row): Part[] =>
        row.type === "gap" ? [row] : [row, ...under(row).map((comment): Part => ({ type: "comment", comment }))],
      ),
    ];
  }

  const file: DiffFile = {
    change,
    diff,
    failure,
    load,
    open,
    setOpen,
    split,
    reveal: (from, to) => setRevealed((all) => [...all, [from, to]]),
    colours: {
      before: createColours(() => diff()?.before ?? [], language),
      after: createColours(() => diff()?.after ?? [], language),
    },
    image(side) {
      const version = change[side];
      if (version) images[side] ??= fetchImage(workspace, path, version);
      return images[side] ?? Promise.resolve(undefined);
    },
    rows: () => rows(),
  };

  // Rows keep their identity, so that those on the screen stay as they are.
  const rows = createMemo((old: Row[]) => {
    const loaded = diff();
    const known = new Map(old.map((row) => [row.key, row]));
    const inside: Part[] = open() ? [...(loaded ? body(loaded) : [{ type: "pending" } as const]), { type: "end" }] : [];
    return [{ type: "head" } as const, ...inside].map((part): Row => {
      const key = keyOf(part);
      return known.get(key) ?? { ...part, file, key };
    });
  }, []);
  return file;
}
