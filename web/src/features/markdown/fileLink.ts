// Paths in text that open their file.
import { type Component, createContext, createEffect, createMemo, createSignal, type JSX, onCleanup } from "solid-js";
import { call } from "../../protocol/connection";
import type { Entry } from "../../protocol/generated";
import { openFile } from "../../state/panes";
import type { Target } from "./address";

/** What the paths in a text are relative to. Both folders are absolute, and `top` is where a leading "/" starts. */
type Base = { workspace: string; folder: string; top?: string };

type Around = Base & {
  inLink?: boolean;
  /** Only a file's tab has these two. */
  Image?: Component<{ path: string; alt: string }>;
  showHeading?: (slug: string) => void;
};

/** Where some Markdown stands. */
export const Surroundings = createContext<Around>();

/** The listings that are on their way, since one text tends to name several files of a folder. */
const listings = new Map<string, Promise<Entry[]>>();

async function findFile({ workspace, folder, top = "" }: Base, given: string): Promise<string | undefined> {
  const whole = given.startsWith("/") ? top + given : `${folder}/${given}`;
  const cut = whole.lastIndexOf("/") + 1;
  const path = whole.slice(0, cut);
  const key = workspace + path;
  const listing =
    listings.get(key) ??
    call("file.list", { workspace, path })
      .then(
        ({ entries }) => entries,
        () => [],
      )
      .finally(() => listings.delete(key));
  listings.set(key, listing);
  return (await listing).find((entry) => entry.name === whole.slice(cut) && !entry.folder)?.path;
}

/** Makes an element a link that has no address. It stays the same element, so a selection in it survives. */
export function linkTo(follow: () => void): JSX.HTMLAttributes<HTMLElement> {
  return {
    role: "link",
    tabindex: 0,
    onClick: () => getSelection()?.type === "Range" || follow(),
    onKeyDown: ({ key }) => key === "Enter" && follow(),
  };
}

/** The file that `target` names, once it is known to be one of the workspace's. */
export function createFileLink(base: Base | undefined, target: () => Target | undefined) {
  const given = createMemo(() => target()?.path);
  const [path, setPath] = createSignal<string>();
  createEffect(() => {
    const asked = given();
    let wanted = true;
    onCleanup(() => {
      wanted = false;
    });
    setPath();
    if (base && asked) void findFile(base, asked).then((found) => wanted && setPath(found));
  });
  const open = () => openFile(base?.workspace ?? "", path() ?? "", target()?.line);
  return { path, open, attributes: () => (path() ? linkTo(open) : {}) };
}
