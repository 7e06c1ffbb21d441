import { createEffect, createSignal, on, onCleanup, Show } from "solid-js";
import { t } from "../../i18n";
import { call, insist, phase } from "../../protocol/connection";
import type { IndexStatus } from "../../protocol/generated";
import { explain } from "../../protocol/problem";
import { hub } from "../../state/hub";
import { Button } from "../../ui/Button";
import { toastProblem } from "../../ui/toast";
import { counted } from "./count";
import "./lookup.css";

const READ_EVERY_MS = 500;

function Line(props: { workspace: string }) {
  const { workspace } = props;
  const [status, setStatus] = createSignal<IndexStatus>();
  let due = false;
  let reading = false;
  let mounted = true;

  async function refresh() {
    due = true;
    if (reading) return;
    reading = true;
    // The count rises during a pass without a word from the hub.
    while (mounted && (due || status()?.state === "indexing")) {
      due = false;
      await insist("index.status", { workspace }).then(setStatus, (problem) =>
        setStatus({ state: "failed", files: 0, problem: explain(problem) }),
      );
      await new Promise((resolve) => setTimeout(resolve, READ_EVERY_MS));
    }
    reading = false;
  }
  createEffect(on([() => hub.workspaceRevision, phase], refresh));
  onCleanup(() => {
    mounted = false;
  });

  const indexing = () => status()?.state === "indexing";
  const reindex = () => indexing() || call("index.rebuild", { workspace }).then(refresh, toastProblem);

  return (
    <div class="index-status" data-state={status()?.state}>
      <Show when={status()}>
        {(known) => (
          <>
            <span class={indexing() ? "spinner" : "index-dot"} />
            <span class="truncate" title={known().state === "stale" ? t("lookup.staleHint") : undefined}>
              {t(`lookup.index.${known().state}`)} · {counted("file", known().files)}
            </span>
            <Button size="small" variant="ghost" aria-disabled={indexing()} onClick={reindex}>
              {t("lookup.reindex")}
            </Button>
            <Show when={known().problem}>
              <p role="alert">{known().problem}</p>
            </Show>
          </>
        )}
      </Show>
    </div>
  );
}

export function IndexStatusLine(props: { workspace: string }) {
  return (
    <Show when={props.workspace} keyed>
      {(workspace) => <Line workspace={workspace} />}
    </Show>
  );
}
