import Undo2 from "lucide-solid/icons/undo-2";
import { createMemo, createSignal, type JSX, Show } from "solid-js";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import type { DiffFile } from "./file";
import { type Line, numberOn, type Side } from "./lines";
import { changedWords, cut, type Piece } from "./marks";
import type { Picking } from "./picking";

/** A minified file is one line of megabytes. */
const LONGEST = 2000;

type Props = { file: DiffFile; line: Line; picking: Picking };

/** Copies of one element share its style, which the browser then works out once. */
const models = new Map<string, HTMLElement>();

function draw({ text, color, marked }: Piece) {
  if (!marked && (!color || color === "var(--syntax-foreground)")) return text;
  // Made by hand: these are most of what scrolling creates, and they never change.
  const key = `${marked} ${color}`;
  const model = models.get(key) ?? document.createElement(marked ? "mark" : "span");
  if (color && !models.has(key)) model.style.color = color;
  models.set(key, model);
  const element = model.cloneNode();
  element.textContent = text;
  return element;
}

function Cell(props: Props & { side: Side; children?: JSX.Element }) {
  const { file, line, side, picking } = props;
  const number = line[side];
  const textOn = (side: Side) => file.diff()?.[side][line[side] - 1];
  const text = textOn(side) ?? "";
  const other = line.changed ? textOn(side === "after" ? "before" : "after") : undefined;
  const marks = other === undefined || text.length + other.length > 2 * LONGEST ? [] : changedWords(text, other);
  const spans = createMemo(number ? file.colours[side](number) : () => undefined);
  const [whole, setWhole] = createSignal(text.length <= LONGEST);
  const pieces = () => cut((whole() && spans()) || [{ text: whole() ? text : text.slice(0, LONGEST) }], marks);
  const both = !file.split() && file.change.before && file.change.after;
  const picked = () =>
    picking.has(file, side, number) || (both && !line.changed && picking.has(file, "before", line.before));
  // Numbers and signs are generated content, so they are never copied with the code.
  const old = both ? numberOn(line, "before") || "" : undefined;
  const shown = both ? numberOn(line, "after") || "" : number || "";
  return (
    <div
      class="diff-cell"
      data-side={side}
      data-change={!number ? "none" : line.changed ? (side === "after" ? "added" : "removed") : undefined}
      data-picked={picked() ? "" : undefined}
    >
      {number && picking.enabled() ? (
        <button
          type="button"
          class="diff-number"
          tabindex="-1"
          aria-label={t(`diff.comment.${side}`, { number: String(number) })}
          data-old={old}
          data-number={shown}
          onPointerDown={(event) => picking.press(event, file, side, number)}
          onClick={(event) => picking.tap(event, file, side, number)}
        />
      ) : (
        <span class="diff-number" data-old={old} data-number={shown} />
      )}
      <code data-end={other === text && side === "after" ? t("diff.lineEnd") : undefined}>
        {pieces().map(draw)}
        {whole() || (
          <Button size="small" onClick={() => setWhole(true)}>
            {t("diff.restOfLine", { count: text.length - LONGEST })}
          </Button>
        )}
      </code>
      {props.children}
    </div>
  );
}

export function LineView(props: Props & { revert?: (hunk: number) => void }) {
  const { file, line, picking } = props;
  const { hunk } = line;
  const revert = () =>
    hunk !== undefined &&
    props.revert && (
      <Button size="small" icon={Undo2} label={t("diff.revertHunk")} onClick={() => props.revert?.(hunk)} />
    );
  return (
    <div class="diff-line" onPointerEnter={() => picking.over(file, (side) => numberOn(line, side))}>
      <Show
        when={file.split()}
        fallback={
          <Cell file={file} line={line} picking={picking} side={line.only ?? "after"}>
            {revert()}
          </Cell>
        }
      >
        <Cell file={file} line={line} picking={picking} side="before" />
        <Cell file={file} line={line} picking={picking} side="after">
          {revert()}
        </Cell>
      </Show>
    </div>
  );
}
