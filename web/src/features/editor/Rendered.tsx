import { createMemo, For, Index, onCleanup } from "solid-js";
import type { Comment } from "../../protocol/generated";
import { overlay } from "../../state/overlay";
import { workspaces } from "../../state/workspaces";
import { isWithin, parentOf } from "../../ui/paths";
import { CommentCard } from "../comments/CommentCard";
import type { Quote } from "../comments/CommentForm";
import { slugOf } from "../markdown/address";
import { parseFile } from "../markdown/blocks";
import { Surroundings } from "../markdown/fileLink";
import { Nodes } from "../markdown/Markdown";
import { InlineImage } from "./previews";

const lineEnds = (text: string) => text.split("\n").length - 1;

/** Each block with the line that it starts at. */
function blocksOf(text: string) {
  let [offset, line] = [0, 1];
  return parseFile(text)
    .filter(({ type }) => type !== "space" && type !== "def")
    .map((token) => {
      const start = Math.max(offset, text.indexOf(token.raw, offset));
      const first = line + lineEnds(text.slice(offset, start));
      [offset, line] = [start + token.raw.length, first + lineEnds(token.raw)];
      return { token, line: first };
    });
}

type Props = {
  workspace: string;
  path: string;
  text: string;
  comments: Comment[];
  onSelect: (quote: Quote | undefined) => void;
};

/** A Markdown file, with the comments under their blocks. */
export function Rendered(props: Props) {
  let page!: HTMLElement;
  const blocks = createMemo(() => blocksOf(props.text));
  const blockOf = ({ endLine }: Comment) =>
    Math.max(
      0,
      blocks().findLastIndex(({ line }) => line <= endLine),
    );

  const known = createMemo(() => workspaces().find(({ id }) => id === props.workspace));
  const cwd = createMemo(() => known()?.cwd);
  const root = createMemo(() => known()?.roots.find(({ path }) => isWithin(props.path, path))?.path ?? ".");
  const around = {
    workspace: props.workspace,
    get folder() {
      return `${cwd()}/${parentOf(props.path)}`;
    },
    get top() {
      return `${cwd()}/${root()}`;
    },
    Image: (image: { path: string; alt: string }) => <InlineImage workspace={props.workspace} {...image} />,
    showHeading(slug: string) {
      const headings = [...page.querySelectorAll("h1, h2, h3, h4, h5, h6")];
      headings.find((heading) => slugOf(heading.textContent) === slug.toLowerCase())?.scrollIntoView();
    },
  };

  function onSelection() {
    // The palette takes the selection away, and is one way to comment on it.
    if (overlay()) return;
    const selection = getSelection();
    const start = selection?.type === "Range" ? selection.getRangeAt(0).startContainer : undefined;
    const block = (start instanceof Element ? start : start?.parentElement)?.closest<HTMLElement>(".rendered-block");
    const quote = selection?.toString().trim();
    props.onSelect(block && quote && page.contains(block) ? { quote, line: Number(block.dataset.line) } : undefined);
  }
  document.addEventListener("selectionchange", onSelection);
  onCleanup(() => {
    document.removeEventListener("selectionchange", onSelection);
    props.onSelect(undefined);
  });

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <article ref={page} class="rendered" aria-label={props.path} tabindex="0">
      <Index each={blocks()}>
        {(block, index) => (
          <>
            <div class="markdown rendered-block" data-line={block().line} data-type={block().token.type}>
              <Surroundings.Provider value={around}>
                <Nodes tokens={[block().token]} />
              </Surroundings.Provider>
            </div>
            <For each={props.comments.filter((comment) => blockOf(comment) === index)}>
              {(comment) => <CommentCard comment={comment} quoted />}
            </For>
          </>
        )}
      </Index>
    </article>
  );
}
