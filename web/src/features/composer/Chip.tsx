import { Show } from "solid-js";
import { t } from "../../i18n";
import { closeOverlay } from "../../state/overlay";
import { openFile } from "../../state/panes";
import type { Picked } from "../../state/session/draft";

export function Chip(props: { element: Picked; thumbnail?: string }) {
  const { label, text, domPath, source, workspace } = props.element;
  const place = source && `${source.path}:${source.line}`;
  function open() {
    closeOverlay();
    if (source) openFile(workspace, source.path, source.line);
  }
  return (
    <button
      type="button"
      class="chip"
      title={[domPath, text, place].filter(Boolean).join("\n")}
      disabled={!source}
      onClick={open}
    >
      <Show when={props.thumbnail}>
        <img src={props.thumbnail} alt="" />
      </Show>
      <div>
        <span class="truncate">
          <code>{label}</code> {text}
        </span>{" "}
        <small class="truncate">
          {place
            ? t(source.by === "search" ? "composer.guessed" : "composer.place", { place: place.replace(/.*\//, "") })
            : t("composer.noSource")}
        </small>
      </div>
    </button>
  );
}
