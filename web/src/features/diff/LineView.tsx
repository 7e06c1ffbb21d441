import Undo2 from "lucide-solid/icons/undo-2";
import { createMemo, createSignal, type JSX } from "solid-js";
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

/** A plain function: a fast scroll makes hundreds of these a second, and each part that can change has its cost. */
function cell({ file, line, picking }: Props, side: Side, button?: JSX.Element) {
  const number = line[side];
  const textOn = (side: Side) => file.diff()?.[side][line[side] - 1];
  const text = textOn(side) ?? "";
  const other = line.changed ? textOn(side === "after" ? "before" : "after") : undefined;
  const marks = other === undefined || text.length + other.length > 2 * LONGEST ? [] : changedWords(text, other);
  const spans = createMemo(number ? file.colours[side](number) : () => undefined);
  const [whole, setWhole] = createSignal(text.length <= LONGEST);
  function code() {
    if (whole()) return cut(spans() ?? [{ text }], marks).map(draw);
    return [
      cut([{ text: text.slice(0, LONGEST) }], marks).map(draw),
      <Button size="small" onClick={() => setWhole(true)}>
        {t("diff.restOfLine", { count: text.length - LONGEST })}
      </Button>,
    ];
  }
  const both = !file.split() && file.change.before && file.change.after;
  const picked = () =>
    picking.has(file, side, number) || (both && !line.changed && picking.has(file, "before", line.before));
  const change = !number ? "none" : line.changed ? (side === "after" ? "added" : "removed") : undefined;
  const end = other === text && side === "after" ? t("diff.lineEnd") : undefined;
  // Numbers and signs are generated content, so they are never copied with the code.
  const old = both ? numberOn(line, "before") || "" : undefined;
  const shown = both ? numberOn(line, "after") || "" : number || "";
  const label = t(`diff.comment.${side}`, { number: String(number) });
  const gutter =
    number && picking.enabled() ? (
      <button
        type="button"
        class="diff-number"
        tabindex="-1"
        aria-label={label}
        data-old={old}
        data-number={shown}
        onPointerDown={(event) => picking.press(event, file, side, number)}
        onClick={(event) => picking.tap(event, file, side, number)}
      />
    ) : (
      <span class="diff-number" data-old={old} data-number={shown} />
    );
  return (
    <div class="diff-cell" data-side={side} data-change={change} data-picked={picked() ? "" : undefined}>
      {gutter}
      <code data-end={end}>{code()}</code>
      {button}
    </div>
  );
}

export function LineView(props: Props & { revert?: (hunk: number) => void }) {
  const { file, line, picking } = props;
  const { hunk } = line;
  function cells() {
    const revert = hunk !== undefined && props.revert && (
      <Button size="small" icon={Undo2} label={t("diff.revertHunk")} onClick={() => props.revert?.(hunk)} />
    );
    if (!file.split()) return cell(props, line.only ?? "after", revert);
    return [cell(props, "before"), cell(props, "after", revert)];
  }
  return (
    <div class="diff-line" onPointerOver={() => picking.over(file, (side) => numberOn(line, side))}>
      {cells()}
    </div>
  );
}
