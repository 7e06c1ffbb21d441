// The rows of a diff that are no lines.
import ArrowDown from "lucide-solid/icons/arrow-down-from-line";
import ArrowUp from "lucide-solid/icons/arrow-up-from-line";
import ChevronDown from "lucide-solid/icons/chevron-down";
import ChevronsUpDown from "lucide-solid/icons/chevrons-up-down";
import { createSignal, For, type JSX, onCleanup, Show } from "solid-js";
import { t } from "../../i18n";
import { explain } from "../../protocol/problem";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { nameOf } from "../../ui/paths";
import { Counts } from "./Counts";
import type { DiffFile } from "./file";
import type { Gap, Side } from "./lines";

const REVEAL = 20;
/** Files that only fly past are not read. */
const SETTLE_MS = 30;

export function FileHead(props: { file: DiffFile; shared: boolean; children?: JSX.Element }) {
  const { file } = props;
  const { path, from, before, after, added, removed } = file.change;
  const status = !before ? "new" : !after ? "deleted" : from ? "renamed" : undefined;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for a form
    <div class="diff-head" role="group" aria-label={path}>
      <button
        type="button"
        title={from ? `${from} → ${path}` : path}
        aria-expanded={file.open()}
        onClick={() => file.setOpen(!file.open())}
      >
        <ChevronDown />
        <span class="truncate">
          {from && `${from} → `}
          {path.slice(0, -nameOf(path).length)}
        </span>
        <strong class="truncate">{nameOf(path)}</strong>
      </button>
      {status && <span class="badge">{t(`diff.${status}`)}</span>}
      <Show when={props.shared}>
        <span class="badge" data-tone="warning" title={t("diff.sharedHint")}>
          {t("diff.shared")}
        </span>
      </Show>
      <Counts added={added} removed={removed} />
      <div>{props.children}</div>
    </div>
  );
}

/** Stands for a file until it has been read, which it asks for by showing. */
export function Pending(props: { file: DiffFile }) {
  const { file } = props;
  const timer = setTimeout(file.load, SETTLE_MS);
  onCleanup(() => clearTimeout(timer));
  return (
    <div class="diff-pending">
      <Show when={file.failure()} fallback={<p class="slow">{t("common.loading")}</p>}>
        {(text) => (
          <Notice level="error" text={text()}>
            <Button onClick={file.load}>{t("common.retry")}</Button>
          </Notice>
        )}
      </Show>
    </div>
  );
}

export function GapView(props: { file: DiffFile; gap: Gap; onReveal: () => void }) {
  const { file } = props;
  const { from, to } = props.gap;
  const count = to - from + 1;
  const reveal = (first: number, last: number) => () => {
    props.onReveal();
    file.reveal(first, last);
  };
  return (
    <div class="diff-gap">
      <Button size="small" variant="ghost" icon={ChevronsUpDown} onClick={reveal(from, to)}>
        {t(count === 1 ? "diff.gapOne" : "diff.gap", { count })}
      </Button>
      <Show when={count > REVEAL && from > 1}>
        <Button
          size="small"
          icon={ArrowDown}
          label={t("diff.next", { count: REVEAL })}
          onClick={reveal(from, from + REVEAL - 1)}
        />
      </Show>
      <Show when={count > REVEAL && to !== file.diff()?.after.length}>
        <Button
          size="small"
          icon={ArrowUp}
          label={t("diff.previous", { count: REVEAL })}
          onClick={reveal(to - REVEAL + 1, to)}
        />
      </Show>
    </div>
  );
}

function Picture(props: { file: DiffFile; side: Side }) {
  const { file, side } = props;
  const [address, setAddress] = createSignal<string>();
  const [detail, setDetail] = createSignal("");
  function unshown(why = t("diff.noImage")) {
    setAddress();
    setDetail(why);
  }
  file.image(side).then(
    (found) => (found ? setAddress(found) : unshown()),
    (problem) => unshown(explain(problem)),
  );
  return (
    <figure data-side={side}>
      <figcaption>
        <strong>{t(`diff.${side}`)}</strong> {detail()}
      </figcaption>
      <div>
        <Show when={address()}>
          <img
            src={address()}
            alt={t(`diff.image.${side}`, { path: file.change.path })}
            onLoad={({ currentTarget: image }) => setDetail(`${image.naturalWidth} × ${image.naturalHeight}`)}
            onError={() => unshown()}
          />
        </Show>
      </div>
    </figure>
  );
}

export function Images(props: { file: DiffFile }) {
  const sides = (["before", "after"] as const).filter((side) => props.file.change[side]);
  return (
    <div class="diff-images">
      <For each={sides}>{(side) => <Picture file={props.file} side={side} />}</For>
    </div>
  );
}
