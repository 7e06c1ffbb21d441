import Upload from "lucide-solid/icons/upload";
import { createSignal, onCleanup, Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import { hostOf } from "../../protocol/hosts";
import { explain } from "../../protocol/problem";
import { showSession } from "../../state/navigation";
import { closeOverlay } from "../../state/overlay";
import { placeOf } from "../../state/workspaces";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Notice } from "../../ui/Notice";
import { sendFile } from "../composer/upload";
import "./branches.css";

/** Closing it gives the upload up. */
export function Import(props: { workspace: string; cwd: string }) {
  const { workspace, cwd } = props;
  let input!: HTMLInputElement;
  const [progress, setProgress] = createSignal<number>();
  const [failure, setFailure] = createSignal<string>();
  let closed = false;
  onCleanup(() => {
    closed = true;
  });

  async function take(file: File | undefined) {
    if (!file || progress() !== undefined) return;
    setFailure();
    setProgress(0);
    try {
      const { id: attachment } = await sendFile(hostOf(workspace), file, setProgress, () => closed);
      if (!closed) showSession((await call("session.import", { workspace, attachment })).id);
    } catch (problem) {
      setFailure(explain(problem));
    }
    setProgress();
    input.value = "";
  }

  /** The composer would take the file for an attachment. */
  function onDrag(event: DragEvent) {
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") void take(event.dataTransfer?.files[0]);
  }

  return (
    <Form title={t("action.import")} class="transfer" onClose={closeOverlay}>
      <p class="form-hint">{t("import.hint", { name: placeOf({ workspace, cwd }) })}</p>
      <div class="rows-empty" on:dragover={onDrag} on:drop={onDrag}>
        <input ref={input} type="file" accept=".jsonl" hidden onChange={() => take(input.files?.[0])} />
        <Button variant="primary" icon={Upload} aria-disabled={progress() !== undefined} onClick={() => input.click()}>
          {t("import.choose")}
        </Button>
        {t("import.drop")}
      </div>
      <Show when={progress() !== undefined}>
        <progress aria-label={t("import.progress")} value={progress()} />
      </Show>
      <Show when={failure()}>{(text) => <Notice level="error" text={text()} />}</Show>
    </Form>
  );
}
