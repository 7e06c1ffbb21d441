import { createEffect, createMemo, createSignal, For, on, Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { UsageRow } from "../../protocol/generated";
import { hub } from "../../state/hub";
import { sessionId } from "../../state/navigation";
import { closeOverlay } from "../../state/overlay";
import { placeOf } from "../../state/workspaces";
import { Form } from "../../ui/Form";
import { formatCost, formatNumber, formatTokens } from "../../ui/format";
import { createLoad, Loaded } from "../../ui/Loaded";
import { Segmented } from "../../ui/Segmented";
import { DayChart } from "./DayChart";
import { dayNumber, dayOf, formatDay, type Sum, sumBy, type Totals, total } from "./sums";
import "./usage.css";

/** In days. 0 is all time. */
const PERIODS = [7, 30, 90, 0];
const FIGURES = ["cost", "tokens", "requests", "hitRate", "rebilled"] as const;
const GROUPS = ["model", "workspace", "day"] as const;
type Figure = (typeof FIGURES)[number];
type Group = (typeof GROUPS)[number];
type Measure = "cost" | "tokens";

const formats: Record<Figure, (value: number) => string> = {
  cost: formatCost,
  tokens: formatTokens,
  requests: (count) => formatNumber(count),
  hitRate: (share) => formatNumber(share, { style: "percent" }),
  rebilled: formatTokens,
};

function show(totals: Totals, figure: Figure): string {
  const value = totals[figure];
  return value === undefined ? "–" : formats[figure](value);
}

const hint = (figure: Figure) =>
  figure === "hitRate" || figure === "rebilled" ? t(`charts.${figure}.hint`) : undefined;

const names: Record<Group, (sum: Sum) => string> = {
  model: ({ key }) => key || t("charts.noModel"),
  workspace: ({ row }) => placeOf(row),
  day: ({ key }) => formatDay(dayNumber(key)),
};

function Breakdown(props: { rows: UsageRow[]; measure: Measure }) {
  const [group, setGroup] = createSignal<Group>("model");
  const sums = createMemo(() => {
    const all = sumBy(props.rows, group());
    return group() === "day" ? all.reverse() : all.sort((a, b) => b[props.measure] - a[props.measure]);
  });
  const most = createMemo(() => Math.max(0, ...sums().map((sum) => sum[props.measure])) || 1);
  return (
    <>
      <Segmented
        label={t("charts.group")}
        values={GROUPS}
        value={group()}
        name={(name) => t(`charts.by.${name}`)}
        onChange={setGroup}
      />
      <table class="breakdown">
        <thead>
          <tr>
            <th>{t(`charts.${group()}`)}</th>
            <For each={FIGURES}>{(figure) => <th title={hint(figure)}>{t(`charts.${figure}`)}</th>}</For>
          </tr>
        </thead>
        <tbody>
          <For each={sums()}>
            {(sum) => (
              <tr>
                <th scope="row" title={group() === "workspace" ? sum.row.cwd : undefined}>
                  <span class="truncate">{names[group()](sum)}</span>
                  <i style={{ width: `${(100 * sum[props.measure]) / most()}%` }} />
                </th>
                <For each={FIGURES}>{(figure) => <td>{show(sum, figure)}</td>}</For>
              </tr>
            )}
          </For>
        </tbody>
      </table>
    </>
  );
}

function Report(props: { rows: UsageRow[]; days: number; measure: Measure }) {
  const totals = createMemo(() => total(props.rows));
  const days = createMemo(() => sumBy(props.rows, "day"));
  const today = dayOf(new Date());
  const edge = (index: number) => dayNumber(days().at(index)?.key ?? "") || today;
  const describe = (sum: Sum) => FIGURES.map((figure) => `${t(`charts.${figure}`)} ${show(sum, figure)}`).join(" · ");
  return (
    <>
      <ul class="tiles" aria-label={t("charts.totals")}>
        <For each={FIGURES}>
          {(figure) => (
            <li title={hint(figure)}>
              <small>{t(`charts.${figure}`)}</small> {show(totals(), figure)}
            </li>
          )}
        </For>
      </ul>
      <DayChart
        days={days()}
        from={Math.min(edge(0), today - (props.days || 7) + 1)}
        to={Math.max(edge(-1), today)}
        value={(sum) => sum[props.measure]}
        format={formats[props.measure]}
        describe={describe}
      />
      <Breakdown rows={props.rows} measure={props.measure} />
      <small>
        {t("charts.rebilled")}: {t("charts.rebilled.hint")}
      </small>
    </>
  );
}

export function Usage() {
  const session = sessionId();
  const [days, setDays] = createSignal(30);
  const [scope, setScope] = createSignal<"all" | "session">("all");
  const [chosen, setMeasure] = createSignal<Measure>();
  const load = createLoad(async () => {
    const period = days();
    const start = new Date();
    start.setDate(start.getDate() - period + 1);
    const report = await call("usage.read", {
      since: period ? start.setHours(0, 0, 0, 0) : undefined,
      session: scope() === "session" ? session : undefined,
      timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    });
    // Behind a function, thousands of rows stay out of the store.
    return { rows: () => report.rows, indexing: report.indexing, days: period };
  });
  // Local models cost nothing, which would leave the chart empty.
  const isFree = (rows: UsageRow[] = []) => rows.length > 0 && rows.every(({ cost }) => cost === 0);
  const measure = createMemo(() => chosen() ?? (isFree(load.value()?.rows()) ? "tokens" : "cost"));
  const indexed = createMemo(() => !hub.indexing);
  createEffect(on([days, scope, indexed], load.reload, { defer: true }));

  return (
    <Form title={t("charts.title")} class="charts form-long" onClose={closeOverlay}>
      <div class="charts-controls">
        <Segmented
          label={t("charts.period")}
          values={PERIODS}
          value={days()}
          name={(count) => (count ? t("charts.days", { count }) : t("charts.ever"))}
          onChange={setDays}
        />
        <Show when={session}>
          <Segmented
            label={t("charts.scope")}
            values={["all", "session"] as const}
            value={scope()}
            name={(name) => t(name === "all" ? "history.view.all" : "usage.title")}
            onChange={setScope}
          />
        </Show>
        <Segmented
          label={t("charts.measure")}
          values={["cost", "tokens"] as const}
          value={measure()}
          name={(name) => t(`charts.${name}`)}
          onChange={setMeasure}
        />
      </div>
      <Loaded load={load}>
        {(report) => (
          <>
            <Show when={report().indexing}>
              <p class="form-hint" role="status">
                {t("search.indexing")}
              </p>
            </Show>
            <Show when={report().rows().length > 0} fallback={<p class="rows-empty">{t("charts.none")}</p>}>
              <Report rows={report().rows()} days={report().days} measure={measure()} />
            </Show>
          </>
        )}
      </Loaded>
    </Form>
  );
}
