import { For, Show } from "solid-js";
import { t } from "../../i18n";
import type { Item } from "../../protocol/generated";
import { openChanges } from "../../state/changes";
import { openFile } from "../../state/panes";
import { countFiles } from "../rewind/count";
import { useShared } from "./context";
import "./files.css";

/** For a command's one line. */
export function CommandCount(props: { item: Item }) {
  const count = () => (props.item.changed?.total ?? 0) + (props.item.changed?.leftOut.length ?? 0);
  return (
    <Show when={count()}>
      <span>{t("rewind.changedCount", { files: countFiles(count()) })}</span>{" "}
    </Show>
  );
}

/** The files that a command has changed, at the foot of its card. */
export function CommandFiles(props: { item: Item }) {
  const { session, view, rounds } = useShared();

  /** Until the round has ended there is no diff, only the file. */
  function show(path: string) {
    const { items } = session.reader.page();
    const at = items.findIndex(({ id }) => id === props.item.id);
    const prompt = items.findLast(({ kind }, index) => kind === "user" && index < at);
    const round = rounds(prompt?.id).findLast(({ files }) => files.some((file) => file.path === path));
    if (round) openChanges(view.workspace, { round: round.id, path });
    else openFile(view.workspace, path);
  }

  return (
    <Show when={props.item.changed}>
      {(changed) => (
        <div class="command-files">
          <Show when={changed().paths.length > 0}>
            <ul aria-label={t("rewind.changedByCommand")}>
              <For each={changed().paths}>
                {(path) => (
                  <li>
                    <button type="button" class="file-chip" title={path} onClick={() => show(path)}>
                      <span class="truncate">{path}</span>
                    </button>
                  </li>
                )}
              </For>
            </ul>
          </Show>
          <Show when={changed().total > changed().paths.length}>
            <p>{t("rewind.andMore", { count: changed().total - changed().paths.length })}</p>
          </Show>
          <Show when={changed().leftOut.length > 0}>
            <p>{t("rewind.leftOut", { names: changed().leftOut.join(", ") })}</p>
          </Show>
        </div>
      )}
    </Show>
  );
}
