import Tag from "lucide-solid/icons/tag";
import { createEffect, createMemo, createSignal, For, on, onCleanup, onMount, Show, untrack } from "solid-js";
import { t } from "../../i18n";
import type { Node } from "../../protocol/generated";
import { withoutMarks } from "../../ui/format";
import { Lanes, ROW_REM } from "./Lanes";
import type { createTreeRows } from "./treeRows";

const SPARE_ROWS = 10;

type Props = {
  rows: ReturnType<typeof createTreeRows>;
  selected: number;
  onSelect: (index: number) => void;
  onEnter: () => void;
};

export const isHere = (node: Node) => node.depth === 0 && node.ends;

const plain = ({ kind, text }: Node) => (kind === "assistant" ? withoutMarks(text) : text);

/** Rows are all of one height, so only those in view are drawn. */
export function TreeList(props: Props) {
  const { rows } = props;
  let list!: HTMLDivElement;
  const height = ROW_REM * Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  const total = () => rows.total() ?? 0;
  const [inView, setInView] = createSignal({ from: 0, to: -1 });
  const drawn = createMemo(() => {
    const { from, to } = inView();
    const indexes = Array.from({ length: Math.min(to + 1, total()) - from }, (_, index) => from + index);
    return indexes.includes(props.selected) ? indexes : [...indexes, props.selected];
  });

  /** The leftmost lane goes down as far as a branch leaves it, and is active as far as the current message. */
  const trunk = createMemo(() => {
    const isOff = (node?: Node) => node && node.depth > (node.starts ? 1 : 0);
    let end = total() - 1;
    while (isOff(rows.at(end))) end--;
    let here = end;
    while (rows.at(here)?.depth) here--;
    return { end, here: rows.at(here) || here < 0 ? here : end };
  });
  const trunkAt = (index: number) => (index >= trunk().end ? "none" : index < trunk().here ? "active" : "left");

  function look() {
    const from = Math.max(0, Math.floor(list.scrollTop / height) - SPARE_ROWS);
    const to = Math.ceil((list.scrollTop + list.clientHeight) / height) + SPARE_ROWS;
    setInView({ from, to });
    untrack(() => rows.need(from, to));
  }

  onMount(() => {
    list.scrollTop = (props.selected + 0.5) * height - list.clientHeight / 2;
    list.focus();
    const observer = new ResizeObserver(look);
    observer.observe(list);
    onCleanup(() => observer.disconnect());
  });
  createEffect(on(total, look));

  function select(index: number) {
    const top = Math.max(0, Math.min(index, total() - 1)) * height;
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + height - list.clientHeight));
    props.onSelect(Math.round(top / height));
  }

  function onKeyDown(event: KeyboardEvent) {
    const page = Math.floor(list.clientHeight / height);
    const by = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -total(), End: total() }[event.key];
    if (by) select(props.selected + by);
    else if (event.key === "Enter") props.onEnter();
    else return;
    event.preventDefault();
  }

  return (
    <div
      ref={list}
      class="tree-list"
      role="listbox"
      tabindex="0"
      aria-label={t("tree.messages")}
      aria-activedescendant={`node-${props.selected}`}
      onScroll={look}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: `${total() * ROW_REM}rem` }} />
      <For each={drawn()}>
        {(index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the keys
          <div
            id={`node-${index}`}
            role="option"
            aria-selected={index === props.selected}
            aria-posinset={index + 1}
            aria-setsize={total()}
            data-kind={rows.at(index)?.kind}
            data-aside={rows.at(index)?.depth ? "" : undefined}
            style={{ top: `${index * ROW_REM}rem`, height: `${ROW_REM}rem` }}
            onClick={() => props.onSelect(index)}
            onDblClick={props.onEnter}
          >
            <Show when={rows.at(index)} fallback={<span class="slow">{t("common.loading")}</span>}>
              {(node) => (
                <>
                  <Lanes node={node()} first={index === 0} trunk={trunkAt(index)} />
                  <span class="tree-who">{t(`tree.kind.${node().kind}`)}</span>{" "}
                  <span class="truncate" title={node().text}>
                    {plain(node()) || <i>{t("tree.blank")}</i>}
                  </span>{" "}
                  <Show when={node().label}>
                    <span class="badge" data-tone="warning">
                      <Tag /> <span class="truncate">{node().label}</span>
                    </span>
                  </Show>
                  <Show when={isHere(node())}>
                    <span class="badge" data-tone="accent">
                      {t("tree.here")}
                    </span>
                  </Show>
                  <Show when={node().depth > 0}>
                    <span class="visually-hidden">{t("tree.aside")}</span>
                  </Show>
                </>
              )}
            </Show>
          </div>
        )}
      </For>
    </div>
  );
}
