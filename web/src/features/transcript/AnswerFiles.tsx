import FileDiff from "lucide-solid/icons/file-diff";
import { For, Show } from "solid-js";
import { t } from "../../i18n";
import type { Item, Round } from "../../protocol/generated";
import { openChanges } from "../../state/changes";
import { narrow } from "../../ui/media";
import { nameOf } from "../../ui/paths";
import { Counts, sumLines } from "../diff/Counts";
import { countFiles } from "../rewind/count";
import { useShared } from "./context";
import type { Answer } from "./rows";
import "../../i18n/later";
import "./files.css";

/** The Changes view has the rest. */
const MOST_LISTED = 50;

const hasWritten = ({ call, status, changed }: Item) =>
  Boolean(changed?.total) || (status === "done" && (call?.type === "edit" || call?.type === "write"));

/** One line for each round of an answer. Its room is there before the rounds are, so that no text moves. */
export function AnswerFiles(props: { answer: Answer }) {
  const { rounds } = useShared();
  return (
    <Show when={rounds(props.answer.prompt).length > 0 || props.answer.items.some(hasWritten)}>
      <div class="answer-files">
        <For each={rounds(props.answer.prompt)}>{(round) => <RoundFiles round={round} />}</For>
      </div>
    </Show>
  );
}

function RoundFiles(props: { round: Round }) {
  const { view, opened, toggle } = useShared();
  const key = `round:${props.round.id}`;
  const files = () => props.round.files;
  const shown = () => files().slice(0, opened[key] ? MOST_LISTED : narrow() ? 1 : 3);
  const hasMore = () => files().length > shown().length || props.round.leftOut.length + props.round.shared.length > 0;
  const show = (path?: string) => openChanges(view.workspace, { round: props.round.id, path });

  return (
    // biome-ignore lint/a11y/useSemanticElements: it is no part of a form
    <div class="round-files" role="group" aria-label={t("rewind.changed")} data-open={opened[key] || undefined}>
      <button type="button" class="round-sum" title={t("rewind.showRound")} onClick={() => show()}>
        <FileDiff />
        {countFiles(files().length)}
        <Show when={files().length > 1 && (opened[key] || !narrow())}>
          <Counts {...sumLines(files())} />
        </Show>
      </button>
      <Show when={props.round.undone}>
        <span class="badge">{t("rewind.undone")}</span>
      </Show>
      <Show when={props.round.shared.length > 0}>
        <span class="badge" data-tone="warning" title={t("rewind.sharedHint")}>
          {t("rewind.shared")}
        </span>
      </Show>
      <ul>
        <For each={shown()}>
          {(file) => (
            <li>
              <button type="button" class="file-chip" title={file.path} onClick={() => show(file.path)}>
                <span class="truncate">{opened[key] ? file.path : nameOf(file.path)}</span>{" "}
                <Show when={!file.binary}>
                  <Counts added={file.added} removed={file.removed} />
                </Show>
              </button>
            </li>
          )}
        </For>
      </ul>
      <Show when={opened[key] || hasMore()}>
        <button
          type="button"
          class="round-more"
          aria-expanded={!!opened[key]}
          onClick={() => toggle(key, !opened[key])}
        >
          {t(opened[key] ? "rewind.less" : "rewind.more")}
        </button>
      </Show>
      <Show when={opened[key]}>
        <Show when={files().length > MOST_LISTED}>
          <p>{t("rewind.andMore", { count: files().length - MOST_LISTED })}</p>
        </Show>
        <Show when={props.round.shared.length > 0}>
          <p>{t("rewind.sharedAre", { names: props.round.shared.join(", ") })}</p>
        </Show>
        <Show when={props.round.leftOut.length > 0}>
          <p>{t("rewind.leftOut", { names: props.round.leftOut.join(", ") })}</p>
        </Show>
      </Show>
    </div>
  );
}
