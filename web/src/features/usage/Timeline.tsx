import ChevronRight from "lucide-solid/icons/chevron-right";
import { createEffect, createMemo, createSignal, For, Index, on, onCleanup, Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { Run, SpanKind } from "../../protocol/generated";
import { closeOverlay, closing } from "../../state/overlay";
import type { SessionStore } from "../../state/session/store";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { formatDuration, formatTime } from "../../ui/format";
import { createLoad, Loaded } from "../../ui/Loaded";
import { reveal } from "../search/hits";
import { covered, decodeSpeed, firstTokenMs, type Timed, untilNow } from "./spans";
import "./timeline.css";

const LEGEND = ["firstToken", "request", "tool", "waiting", "retry", "compaction"] as const;

const speed = (perSecond?: number) => perSecond && t("timeline.perSecond", { count: Math.round(perSecond) });
const duration = (ms?: number) => ms !== undefined && formatDuration(ms);

function describe(span: Timed): string {
  const wait = firstTokenMs([span]);
  const parts = [
    wait !== undefined && t("timeline.firstAfter", { time: formatDuration(wait) }),
    speed(decodeSpeed([span])),
    span.failed && t("transcript.result.failed"),
  ];
  return parts.filter(Boolean).join(" · ");
}

function Bar(props: { span: Timed; start: number; length: number }) {
  const { span } = props;
  const share = (ms: number, of: number) => `${(100 * ms) / (of || 1)}%`;
  const name = [t(`timeline.kind.${span.kind}`), span.name, formatDuration(span.end - span.start), describe(span)];
  return (
    <i
      data-kind={span.kind}
      data-failed={span.failed || undefined}
      title={name.filter(Boolean).join(" · ")}
      style={{
        left: share(span.start - props.start, props.length),
        width: share(span.end - span.start, props.length),
        "--wait": share((span.firstToken ?? span.end) - span.start, span.end - span.start),
      }}
    />
  );
}

function RunView(props: { run: Run; session: SessionStore; now: number; open: boolean }) {
  const [open, setOpen] = createSignal(props.open);
  const spans = createMemo(() => untilNow(props.run.spans, props.run.spans.some(({ end }) => !end) ? props.now : 0));
  const start = () => spans()[0]?.start ?? 0;
  const length = createMemo(() => spans().reduce((last, { end }) => Math.max(last, end), start()) - start());
  const count = (kind: SpanKind) => spans().filter((span) => span.kind === kind).length;
  const time = (kind: SpanKind) => count(kind) > 0 && formatDuration(covered(spans(), kind));
  const figures = () =>
    [
      [t("charts.requests"), count("request")],
      [t("timeline.kind.firstToken"), duration(firstTokenMs(spans()))],
      [t("timeline.speed"), speed(decodeSpeed(spans()))],
      [t("timeline.tools"), time("tool")],
      [t("timeline.kind.waiting"), time("waiting")],
      [t("timeline.retries"), count("retry")],
      [t("timeline.compactions"), count("compaction")],
    ].filter(([, value]) => value);

  return (
    <li>
      <div class="run-head">
        <button type="button" aria-expanded={open()} onClick={() => setOpen(!open())}>
          <ChevronRight />
          <span class="truncate">{props.run.text || t("timeline.noPrompt")}</span> <small>{formatTime(start())}</small>{" "}
          <b>{formatDuration(length())}</b>
        </button>
        <Show when={props.run.item} keyed>
          {(item) => {
            const { session } = props;
            return (
              <Button size="small" variant="ghost" onClick={closing(() => reveal(session, { item }))}>
                {t("tree.show")}
              </Button>
            );
          }}
        </Show>
      </div>
      <div class="track" aria-hidden="true">
        <For each={spans()}>{(span) => <Bar span={span} start={start()} length={length()} />}</For>
      </div>
      <p class="run-figures">
        <Index each={figures()}>
          {(figure) => (
            <span>
              {figure()[0]} <b>{figure()[1]}</b>{" "}
            </span>
          )}
        </Index>
      </p>
      <Show when={open()}>
        <ol class="steps">
          <For each={spans()}>
            {(span) => (
              <li>
                <span class="truncate" title={span.name}>
                  {t(`timeline.kind.${span.kind}`)} <small>{span.name}</small>
                </span>{" "}
                <span class="track" aria-hidden="true">
                  <Bar span={span} start={start()} length={length()} />
                </span>
                <small class="truncate">{describe(span)}</small> <b>{formatDuration(span.end - span.start)}</b>
              </li>
            )}
          </For>
        </ol>
      </Show>
    </li>
  );
}

export function Timeline(props: { session: SessionStore }) {
  const { session } = props;
  const { view } = session;
  /** The cursors of the pages that lead to the one shown. */
  const [trail, setTrail] = createSignal<string[]>([]);
  const load = createLoad(async () => {
    const { runs, earlier } = await call("session.timeline", { session: view.id, before: trail().at(-1) });
    return {
      runs: runs.map((run) => ({ ...run, id: `${run.item} ${run.spans[0]?.start}` })),
      earlier,
      now: Date.now(),
    };
  });
  createEffect(on([trail, () => view.state], load.reload, { defer: true }));
  const timer = setInterval(() => (view.state === "running" || view.state === "waiting") && load.reload(), 1000);
  onCleanup(() => clearInterval(timer));

  return (
    <Form title={t("timeline.title")} class="timeline form-long" onClose={closeOverlay}>
      <Loaded load={load}>
        {(page) => (
          <Show when={page().runs.length > 0} fallback={<p class="rows-empty">{t("timeline.none")}</p>}>
            <p class="legend" aria-hidden="true">
              <For each={LEGEND}>
                {(kind) => (
                  <span>
                    <i data-kind={kind} /> {t(kind === "request" ? "timeline.decoding" : `timeline.kind.${kind}`)}
                  </span>
                )}
              </For>
            </p>
            <ul class="runs" aria-label={t("timeline.runs")}>
              <For each={page().runs}>
                {(run, index) => (
                  <RunView
                    run={run}
                    session={session}
                    now={page().now}
                    open={index() === 0 && run.spans.length <= 12}
                  />
                )}
              </For>
            </ul>
            <Show when={trail().length > 0 || page().earlier}>
              <div class="form-row" data-end>
                <Button disabled={trail().length === 0} onClick={() => setTrail((all) => all.slice(0, -1))}>
                  {t("timeline.newer")}
                </Button>
                <Button
                  disabled={!page().earlier}
                  onClick={() => setTrail((all) => [...new Set([...all, page().earlier ?? ""])])}
                >
                  {t("timeline.older")}
                </Button>
              </div>
            </Show>
          </Show>
        )}
      </Loaded>
    </Form>
  );
}
