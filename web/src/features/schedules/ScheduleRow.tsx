import Pause from "lucide-solid/icons/pause";
import Pencil from "lucide-solid/icons/pencil";
import Play from "lucide-solid/icons/play";
import Trash from "lucide-solid/icons/trash";
import { createSignal, For, Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { Schedule, ScheduledRun } from "../../protocol/generated";
import { explain } from "../../protocol/problem";
import { liveSession } from "../../state/hub";
import { showSession } from "../../state/navigation";
import { SessionLink, StateMark } from "../../state/SessionLink";
import { placeOf } from "../../state/workspaces";
import { Button } from "../../ui/Button";
import { toastProblem } from "../../ui/toast";
import { formatRunTime } from "./NextTimes";
import { describeTiming } from "./rhythm";

export const planOf = ({ cwd, next, runs, ...plan }: Schedule) => plan;

function Run(props: { run: ScheduledRun }) {
  return (
    <li>
      <Show when={props.run.session} fallback={formatRunTime(props.run.time)}>
        {(id) => (
          <SessionLink id={id()} title={t("compare.session")}>
            {formatRunTime(props.run.time)}
            <StateMark state={liveSession(id())?.state} />
          </SessionLink>
        )}
      </Show>
      <Show when={props.run.problem}>{(problem) => <p>{explain(problem())}</p>}</Show>
    </li>
  );
}

export function ScheduleRow(props: { schedule: Schedule; onEdit: () => void; onRemove: () => void }) {
  const { schedule } = props;
  const [starting, setStarting] = createSignal(false);

  async function run() {
    if (starting()) return;
    setStarting(true);
    await call("schedule.run", { id: schedule.id }).then(({ id }) => showSession(id), toastProblem);
    setStarting(false);
  }

  function standing() {
    if (schedule.paused) return t("schedules.paused");
    if (schedule.next === null) return t("schedules.over");
    return schedule.next < Date.now()
      ? t("schedules.due")
      : t("schedules.next", { time: formatRunTime(schedule.next) });
  }

  const terms = () => [
    placeOf(schedule),
    schedule.worktree && t("worktrees.bar"),
    schedule.model?.id,
    schedule.preset && t(`preset.${schedule.preset}`),
  ];

  return (
    <div class="schedule">
      <p class="schedule-prompt">{schedule.prompt}</p>
      <small>{[describeTiming(schedule), ...terms()].filter(Boolean).join(" · ")}</small>
      <div class="schedule-foot">
        <span>
          <span class="badge" data-tone={schedule.next === null ? undefined : "accent"}>
            {standing()}
          </span>{" "}
          <Show when={schedule.runs[0]?.problem}>
            <span class="badge" data-tone="warning">
              {t("schedules.notStarted")}
            </span>
          </Show>
        </span>
        <Button size="small" aria-busy={starting()} onClick={run}>
          {t("schedules.run")}
        </Button>
        <Show when={schedule.paused || schedule.next !== null}>
          <Button
            icon={schedule.paused ? Play : Pause}
            label={t(schedule.paused ? "schedules.resume" : "schedules.pause")}
            onClick={() => call("schedule.save", { ...planOf(schedule), paused: !schedule.paused }).catch(toastProblem)}
          />
        </Show>
        <Button icon={Pencil} label={t("schedules.edit")} onClick={props.onEdit} />
        <Button icon={Trash} label={t("schedules.remove")} onClick={props.onRemove} />
      </div>
      <Show when={schedule.runs.length > 0}>
        <details>
          <summary>{t("schedules.runsCount", { count: schedule.runs.length })}</summary>
          <ul aria-label={t("schedules.runs")}>
            <For each={schedule.runs}>{(run) => <Run run={run} />}</For>
          </ul>
        </details>
      </Show>
    </div>
  );
}
