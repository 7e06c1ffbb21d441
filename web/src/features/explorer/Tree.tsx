import ChevronRight from "lucide-solid/icons/chevron-right";
import Ellipsis from "lucide-solid/icons/ellipsis";
import FileIcon from "lucide-solid/icons/file";
import {
  createComputed,
  createEffect,
  createMemo,
  createSelector,
  createSignal,
  For,
  onCleanup,
  Show,
  untrack,
} from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { Listing, Root } from "../../protocol/generated";
import { explain } from "../../protocol/problem";
import { setSought, sought } from "../../state/layout";
import { openFile } from "../../state/panes";
import { pane } from "../../state/strip";
import { watchPath } from "../../state/watch";
import { Button } from "../../ui/Button";
import { isWithin } from "../../ui/paths";
import { toastProblem } from "../../ui/toast";
import { isOpen, setOpen } from "./folders";
import { createMarks } from "./marks";
import { type Item, openMenu, remove, rename } from "./operations";

/** Rows are added so many at a time, which keeps a huge folder quick to open. */
const PAGE = 500;

const leadsToSought = (path: string, goal = sought()) => goal && (path === "." || isWithin(goal, path));

const levelOf = (row: Element) => Number(row.getAttribute("aria-level"));

/** Where a key takes the focus from a row. */
function neighbour(row: HTMLElement, key: string): HTMLElement | undefined {
  const rows = [...(row.parentElement?.querySelectorAll<HTMLElement>(".explorer-row[tabindex]") ?? [])];
  const index = rows.indexOf(row);
  const next = rows[index + 1];
  if (key === "ArrowLeft") return rows.slice(0, index).findLast((one) => levelOf(one) < levelOf(row));
  if (key === "ArrowRight") return next && levelOf(next) > levelOf(row) ? next : undefined;
  return { ArrowDown: next, ArrowUp: rows[index - 1], Home: rows[0], End: rows.at(-1) }[key];
}

function moveFocus(event: KeyboardEvent & { currentTarget: HTMLElement }) {
  const next = neighbour(event.currentTarget, event.key);
  if (next) event.preventDefault();
  next?.focus();
}

/** A row that says something about its folder. With `act` it can be pressed. */
function Remark(props: { level: number; text: string; act?: () => void }) {
  return (
    <div
      class="explorer-row"
      data-remark
      role="treeitem"
      aria-level={props.level}
      aria-disabled={!props.act}
      tabindex={-1}
      style={{ "--level": props.level }}
      onClick={() => props.act?.()}
      onKeyDown={(event) => (event.key === "Enter" ? props.act?.() : moveFocus(event))}
    >
      {props.text}
    </div>
  );
}

/** The rows are siblings with levels. Only open folders are read and watched. */
export function Tree(props: { workspace: string; roots: Root[] }) {
  const { workspace } = props;
  const markOf = createMarks(workspace);
  const isShown = createSelector(() => pane()?.path);
  /** The one row that Tab stops at; the first, until another has had the focus. */
  const [stop, setStop] = createSignal<Element>();
  const isStop = createSelector(stop);
  const [roots, setRoots] = createStore<Root[]>([]);
  createComputed(() => setRoots(reconcile(structuredClone(props.roots), { key: "path" })));
  onCleanup(() => setSought());

  function Row(row: { item: Item; level: number; memory?: boolean; first?: boolean }) {
    const [element, setElement] = createSignal<HTMLElement>();
    const { path, folder } = row.item;
    const open = createMemo(() => folder && isOpen(workspace, path));
    const mark = createMemo(() => (row.item.root ? undefined : markOf(path)));
    const press = () => (folder ? setOpen(workspace, path, !open()) : openFile(workspace, path));
    onCleanup(() => stop() === element() && setStop());
    createEffect(() => {
      if (path === sought()) {
        // A drawer that is opening takes the focus first.
        queueMicrotask(() => element()?.focus());
        setSought();
      } else if (folder && leadsToSought(path)) untrack(() => setOpen(workspace, path, true));
    });

    function menu(event: MouseEvent & { currentTarget: Element }) {
      event.preventDefault();
      event.stopPropagation();
      openMenu(row.item, event.currentTarget);
    }

    function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLElement }) {
      const { key, currentTarget } = event;
      const changes = row.item.writable && !row.item.root;
      if (event.target !== currentTarget || event.altKey) return;
      if (key === "Enter" || key === " " || (folder && key === (open() ? "ArrowLeft" : "ArrowRight"))) press();
      else if (key === "F2" && changes) rename(row.item);
      else if (key === "Delete" && changes && !event.repeat) {
        neighbour(currentTarget, "ArrowUp")?.focus();
        remove(row.item).catch(toastProblem);
      } else return moveFocus(event);
      event.preventDefault();
    }

    return (
      <>
        <div
          ref={setElement}
          class="explorer-row"
          role="treeitem"
          aria-label={row.item.name}
          aria-description={[row.memory && t("explorer.memory"), mark() && t(`git.${mark() ?? "modified"}`)]
            .filter(Boolean)
            .join()}
          aria-level={row.level}
          aria-expanded={folder ? open() : undefined}
          aria-selected={isShown(path)}
          data-mark={mark()}
          tabindex={(row.first && !stop()) || (element() && isStop(element())) ? 0 : -1}
          style={{ "--level": row.level }}
          title={path}
          onClick={press}
          onContextMenu={menu}
          onKeyDown={onKeyDown}
          onFocus={({ currentTarget }) => setStop(currentTarget)}
        >
          {folder ? <ChevronRight /> : <FileIcon />}
          <span class="truncate">{row.item.name}</span>
          <Show when={row.memory}>
            <span class="badge">{t("explorer.memory")}</span>
          </Show>
          <Button
            size="small"
            icon={Ellipsis}
            label={t("explorer.menu", { name: row.item.name })}
            aria-haspopup="menu"
            tabindex={element() && isStop(element()) ? 0 : -1}
            onClick={menu}
          />
          <Show when={mark() !== "ignored" && mark()}>
            {(shown) => (
              <span class="explorer-mark" title={t(`git.${shown()}`)}>
                {folder ? "•" : shown().charAt(0).toUpperCase()}
              </span>
            )}
          </Show>
        </div>
        <Show when={open()}>
          <Folder path={path} level={row.level + 1} writable={row.item.writable} />
        </Show>
      </>
    );
  }

  function Folder(folder: { path: string; level: number; writable: boolean }) {
    const { path, level } = folder;
    const [listing, setListing] = createStore<Listing>({ entries: [], more: false });
    const [loaded, setLoaded] = createSignal(false);
    const [failure, setFailure] = createSignal<string>();
    const [limit, setLimit] = createSignal(PAGE);
    const hidden = () => listing.entries.length - limit();
    createEffect(() => {
      const index = sought() ? listing.entries.findIndex((entry) => leadsToSought(entry.path)) : -1;
      setLimit((now) => Math.max(now, index + 1));
    });

    async function read() {
      try {
        const { entries, more } = await call("file.list", { workspace, path });
        // A file that has become a folder of the same name is another row.
        const keyed = entries.map((entry) => ({ ...entry, id: `${entry.folder}/${entry.path}` }));
        setListing(reconcile({ entries: keyed, more }));
        setLoaded(true);
        setFailure();
      } catch (problem) {
        setFailure(explain(problem));
      }
    }
    watchPath(workspace, () => path, read);

    return (
      <>
        <Show when={failure()}>{(text) => <Remark level={level} text={text()} act={read} />}</Show>
        <For each={listing.entries.slice(0, limit())}>
          {(entry) => <Row item={{ ...entry, workspace, writable: folder.writable }} level={level} />}
        </For>
        <Show when={loaded() && !failure() && listing.entries.length === 0}>
          <Remark level={level} text={t("explorer.empty")} />
        </Show>
        <Show when={hidden() > 0}>
          <Remark level={level} text={t("explorer.more", { count: hidden() })} act={() => setLimit(limit() + PAGE)} />
        </Show>
        <Show when={listing.more && hidden() <= 0}>
          <Remark level={level} text={t("explorer.tooMany")} />
        </Show>
      </>
    );
  }

  return (
    <div
      class="explorer-tree"
      role="tree"
      aria-label={t("frame.files")}
      // A row that comes late does not take the focus from someone who has moved on.
      onFocusOut={({ relatedTarget }) => relatedTarget && setSought()}
    >
      <For each={roots}>
        {(root, index) => (
          <Row
            item={{ ...root, workspace, folder: true, root: true }}
            level={1}
            memory={root.memory}
            first={!index()}
          />
        )}
      </For>
    </div>
  );
}
