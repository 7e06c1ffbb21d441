import { createEffect, createSignal, Match, onCleanup, Show, Switch } from "solid-js";
import { t } from "../../i18n";
import { base64 } from "../../protocol/base64";
import type { FileContent } from "../../protocol/generated";
import { explain } from "../../protocol/problem";
import { downloadFile, fetchFile } from "../../protocol/transfer";
import { Blank } from "../../ui/Blank";
import { Button } from "../../ui/Button";
import { formatBytes } from "../../ui/format";
import { toastProblem } from "../../ui/toast";

/** An SVG is not among the images: at an address of Piazza's origin, it could be opened as a page. */
const IMAGE = /^image\/(png|jpeg|gif|webp|avif|bmp|x-icon|vnd\.microsoft\.icon)$/;
const PDF = "application/pdf";
const LARGEST_BYTES = 50 * 1024 * 1024;

/** A page that fetches anything could tell a stranger that it was opened. */
const SEAL = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">`;

export const hasBytesPreview = ({ mimeType, size }: FileContent) =>
  (IMAGE.test(mimeType) || mimeType === PDF) && size <= LARGEST_BYTES;

function svgPage(text: string) {
  const style = "position: absolute; inset: 0; margin: auto; max-width: 100%; max-height: 100%";
  return `<img alt="" style="${style}" src="data:image/svg+xml,${encodeURIComponent(text.toWellFormed())}">`;
}

/** HTML or SVG, in an origin of its own and with no scripts. */
export function Isolated(props: { path: string; text: string; svg: boolean }) {
  return (
    <iframe
      class="preview-page"
      title={t("editor.previewOf", { path: props.path })}
      sandbox=""
      srcdoc={SEAL + (props.svg ? svgPage(props.text) : props.text)}
    />
  );
}

/** An image in a Markdown file. A `data:` address has no origin, so an SVG is safe there. */
export function InlineImage(props: { workspace: string; path: string; alt: string }) {
  const [url, setUrl] = createSignal<string>();
  if (/\.(png|jpe?g|gif|webp|avif|bmp|ico|svg)$/i.test(props.path)) {
    fetchFile(props.workspace, props.path)
      .then(async (file) => setUrl(`data:${file.type};base64,${await base64(file)}`))
      .catch(toastProblem);
  }
  return (
    <Show when={url()} fallback={props.alt || props.path}>
      <img src={url()} alt={props.alt} />
    </Show>
  );
}

type Props = { workspace: string; path: string; file: FileContent };

/** A file that cannot be shown. */
export function Unshown(props: Props & { why?: string }) {
  return (
    <Blank
      title={t(props.file.kind === "large" ? "editor.large" : "editor.binary")}
      text={props.why ?? `${props.file.mimeType} · ${formatBytes(props.file.size)}`}
    >
      <Button onClick={() => downloadFile(props.workspace, props.path).catch(toastProblem)}>
        {t("explorer.download")}
      </Button>
    </Blank>
  );
}

/** An image or a PDF. */
export function Bytes(props: Props) {
  const [url, setUrl] = createSignal<string>();
  const [failure, setFailure] = createSignal<string>();

  createEffect(() => {
    const type = props.file.mimeType;
    let wanted = true;
    onCleanup(() => {
      wanted = false;
    });
    fetchFile(props.workspace, props.path).then(
      (file) => {
        if (!wanted) return;
        setFailure();
        setUrl(URL.createObjectURL(new Blob([file], { type })));
      },
      (problem) => wanted && setFailure(explain(problem)),
    );
  });
  createEffect(() => {
    const shown = url();
    onCleanup(() => shown && URL.revokeObjectURL(shown));
  });

  return (
    <Switch fallback={<p class="blank slow">{t("common.loading")}</p>}>
      <Match when={failure()}>
        <Unshown {...props} why={failure()} />
      </Match>
      <Match when={url() && props.file.mimeType === PDF}>
        <iframe class="preview-page" title={t("editor.previewOf", { path: props.path })} src={url()} />
      </Match>
      <Match when={url()}>
        <div class="preview-image">
          <img src={url()} alt={props.path} onError={() => setFailure(t("editor.brokenImage"))} />
        </div>
      </Match>
    </Switch>
  );
}
