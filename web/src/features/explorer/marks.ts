import { createSignal } from "solid-js";
import { call } from "../../protocol/connection";
import type { GitChange, GitMark } from "../../protocol/generated";
import { revision } from "../../state/hub";
import { watchRevision } from "../../state/watch";
import { parentOf } from "../../ui/paths";

function* foldersAbove(path: string) {
  for (let folder = parentOf(path); folder !== "."; folder = parentOf(folder)) yield folder;
}

function index(changes: GitChange[]) {
  const changed = changes.filter(({ mark }) => mark !== "ignored");
  return {
    own: new Map(changes.map(({ path, mark }) => [path, mark])),
    holders: new Set(changed.flatMap(({ path }) => [...foldersAbove(path)])),
  };
}

/** Git's mark for a path. What is in an untracked or ignored folder shares its mark; one with changes is modified. */
export function createMarks(workspace: string): (path: string) => GitMark | undefined {
  const [marks, setMarks] = createSignal(index([]));
  // The tree is of use without marks.
  const read = () =>
    call("file.status", { workspace }).then(
      ({ changes }) => setMarks(index(changes)),
      () => {},
    );
  // The end of a run raises `revision`, and may have changed files in folders that are not watched.
  watchRevision(read, revision);

  return (path) => {
    const { own, holders } = marks();
    const inherited = [...foldersAbove(path)]
      .map((folder) => own.get(folder))
      .find((mark) => mark === "untracked" || mark === "ignored");
    return own.get(path) ?? inherited ?? (holders.has(path) ? "modified" : undefined);
  };
}
