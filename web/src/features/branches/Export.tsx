import Download from "lucide-solid/icons/download";
import { createSignal, onCleanup, Show } from "solid-js";
import { t } from "../../i18n";
import { decodeBase64 } from "../../protocol/base64";
import { call } from "../../protocol/connection";
import type { Chunk, Format } from "../../protocol/generated";
import { post } from "../../protocol/http";
import { explain } from "../../protocol/problem";
import { closeOverlay } from "../../state/overlay";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Notice } from "../../ui/Notice";
import { Rows } from "../../ui/Rows";
import "./branches.css";

const formats: Format[] = ["html", "markdown", "jsonl"];

function save(file: File) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  // The browser reads it some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** With a known `format` it starts at once. Closing it gives the download up. */
export function Export(props: { session: string; format: string }) {
  const [progress, setProgress] = createSignal<number>();
  const [failure, setFailure] = createSignal<string>();
  let open = true;
  onCleanup(() => {
    open = false;
  });

  async function download(format: Format) {
    const { id, name, mimeType, size } = await call("session.export", { session: props.session, format });
    const parts: Blob[] = [];
    for (let offset: number | null = 0; offset !== null && open; ) {
      setProgress(offset / (size || 1));
      const chunk: Chunk = await post("download.read", { id, offset });
      parts.push(new Blob([decodeBase64(chunk.data)]));
      offset = chunk.next;
    }
    if (!open) return;
    save(new File(parts, name, { type: mimeType }));
    closeOverlay();
  }

  async function start(format: Format) {
    if (progress() !== undefined) return;
    setFailure();
    setProgress(0);
    await download(format).catch((problem) => setFailure(explain(problem)));
    setProgress();
  }

  const asked = formats.find((format) => format === props.format.toLowerCase().replace(/^md$/, "markdown"));
  if (asked) void start(asked);
  else if (props.format)
    setFailure(t("common.noChoice", { typed: props.format, choices: formats.join(t("common.comma")) }));

  return (
    <Form title={t("action.export")} class="transfer" onClose={closeOverlay}>
      <Rows label={t("export.formats")} each={formats} empty="">
        {(format) => (
          <>
            <div>
              {t(`export.${format}`)}
              <small>{t(`export.${format}.hint`)}</small>
            </div>
            <Button
              icon={Download}
              aria-label={t("export.as", { format: t(`export.${format}`) })}
              aria-disabled={progress() !== undefined}
              onClick={() => start(format)}
            >
              {t("export.download")}
            </Button>
          </>
        )}
      </Rows>
      <Show when={progress() !== undefined}>
        <progress aria-label={t("export.progress")} value={progress()} />
      </Show>
      <Show when={failure()}>{(text) => <Notice level="error" text={text()} />}</Show>
    </Form>
  );
}
