import { createEffect, createSignal, onCleanup, Show } from "solid-js";
import { type ArtifactProps, host } from "../../host";
import { t } from "../../i18n";
import { explain } from "../../protocol/problem";
import { isDark } from "../../state/appearance";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import inside from "./inside.js?raw";
import { pageOf } from "./page";

/** Runs an artifact. public/artifact.html is what keeps it in. */
export function ArtifactFrame(props: ArtifactProps) {
  if (host) return <host.ArtifactFrame {...props} />;
  let frame!: HTMLIFrameElement;
  const [wanted, start] = createSignal(false, { equals: false });
  const [problem, setProblem] = createSignal<string>();

  createEffect(() => {
    if (!wanted()) return;
    let current = true;
    onCleanup(() => {
      current = false;
    });
    setProblem();
    pageOf(props.source, isDark(), inside).then(
      (page) => current && frame.contentWindow?.postMessage({ title: props.title, page }, "*"),
      (failure) => setProblem(explain(failure)),
    );
  });

  /** An artifact can send anything, so nothing here may do more than change how it is shown. */
  function onMessage({ source, data }: MessageEvent<Record<string, unknown> | null>) {
    const holder = frame.contentWindow;
    if (!holder || (source !== holder && (holder.length === 0 || source !== holder[0]))) return;
    if (typeof data?.height === "number" && Number.isFinite(data.height)) props.onHeight?.(data.height);
    if (typeof data?.error === "string" && !problem()) {
      setProblem(t("artifact.failed", { reason: data.error.slice(0, 200) }));
    }
    if (data?.left) setProblem(t("artifact.left"));
    if (data?.escape) props.onEscape?.();
  }
  addEventListener("message", onMessage);
  onCleanup(() => removeEventListener("message", onMessage));

  return (
    <>
      <iframe
        ref={frame}
        title={props.title}
        src="artifact.html"
        sandbox="allow-scripts allow-forms"
        style={{ height: props.height ? `${props.height}px` : undefined }}
        onLoad={() => start(true)}
      />
      <Show when={problem()}>
        {(text) => (
          <Notice level="warning" text={text()}>
            <Button size="small" onClick={() => start(true)}>
              {t("artifact.restart")}
            </Button>
          </Notice>
        )}
      </Show>
    </>
  );
}
