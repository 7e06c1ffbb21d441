import { createSignal, createUniqueId, For, Show } from "solid-js";
import { t } from "../../i18n";
import type { Rewound } from "../../protocol/generated";
import { closeOverlay } from "../../state/overlay";
import type { SessionStore } from "../../state/session/store";
import { Confirm } from "../../ui/Ask";
import { touch } from "../../ui/media";
import { Notice } from "../../ui/Notice";
import { Conflicts, type Resolutions, resolveAll } from "../changes/undo";
import { DiffView } from "../diff/DiffView";
import { rewind } from "./rewind";
import "../../i18n/later";
import "./rewind.css";

const SCOPES = ["both", "conversation", "files"] as const;

export function RewindDialog(props: { session: SessionStore; item: string; summarize: boolean; preview: Rewound }) {
  const { session, item, summarize } = props;
  const group = createUniqueId();
  const [scope, setScope] = createSignal<(typeof SCOPES)[number]>("both");
  const [preview, setPreview] = createSignal(props.preview);
  const [conflicts, setConflicts] = createSignal(props.preview.conflicts);
  const [chosen, setChosen] = createSignal<Resolutions>({});
  const resolve = () => resolveAll(conflicts(), chosen());

  async function act() {
    const [files, conversation] = [scope() !== "conversation", scope() !== "files"];
    const rewound = await rewind(session, { item, summarize, files, conversation, resolve: resolve() });
    if (rewound.conflicts.length > 0) {
      setPreview(rewound);
      setConflicts((known) => [...new Set([...known, ...rewound.conflicts])]);
      throw new Error(t("rewind.changedMeanwhile"));
    }
    closeOverlay();
    if (conversation && !touch()) document.getElementById("message")?.focus();
  }

  return (
    <Confirm title={t("rewind.title")} class="rewind form-tall" verb={t("rewind.go")} act={act} onClose={closeOverlay}>
      <Show when={props.preview.text}>
        <blockquote class="truncate">{props.preview.text.slice(0, 300)}</blockquote>
      </Show>
      <div class="rewind-scopes" role="radiogroup" aria-label={t("rewind.what")}>
        <For each={SCOPES}>
          {(one) => (
            <label>
              <input type="radio" name={group} checked={one === scope()} onChange={() => setScope(one)} />
              <span>{t(`rewind.${one}`)}</span> <small>{t(`rewind.${one}.hint`)}</small>
            </label>
          )}
        </For>
      </div>
      <Show when={scope() !== "conversation"}>
        <Show when={preview().uncovered.length > 0}>
          <Notice
            level="warning"
            title={t("rewind.uncovered")}
            text={t("rewind.uncoveredAre", { names: preview().uncovered.join(", ") })}
          />
        </Show>
        <Show when={conflicts().length > 0}>
          <Conflicts paths={conflicts()} value={chosen()} onChange={setChosen} />
        </Show>
        <Show when={preview().files.length > 0}>
          <small>{t(conflicts().length > 0 ? "rewind.previewRevert" : "rewind.preview")}</small>
          <div class="rewind-preview">
            <DiffView workspace={session.view.workspace} files={preview().files} />
          </div>
        </Show>
      </Show>
    </Confirm>
  );
}
