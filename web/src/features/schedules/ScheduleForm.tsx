import { Show } from "solid-js";
import { createStore } from "solid-js/store";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { ModelRef, Preset, SaveSchedule } from "../../protocol/generated";
import { hostOf } from "../../protocol/hosts";
import { shownHost } from "../../state/hosts";
import { chat } from "../../state/navigation";
import { placeOf, workspaces } from "../../state/workspaces";
import { Confirm } from "../../ui/Ask";
import { Select } from "../../ui/Select";
import { SwitchRow } from "../../ui/SwitchRow";
import { toastProblem } from "../../ui/toast";
import { Unsaved } from "../../ui/Unsaved";
import { SetupField } from "../worktrees/SetupField";
import { proposedSetup } from "../worktrees/start";
import NextTimes from "./NextTimes";
import { isFilled, toRhythm, toWhen } from "./rhythm";
import { WhenFields } from "./WhenFields";

const zones = ["UTC", ...Intl.supportedValuesOf("timeZone")];
const nameOf = (model?: ModelRef) => (model ? `${model.provider}/${model.id}` : "");

/** The next full hour, as a `datetime-local` input has it. */
function nextHour(): string {
  const time = new Date(Date.now() + 3_600_000);
  return `${new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 13)}:00`;
}

export function ScheduleForm(props: { saved: SaveSchedule; cwd?: string; onClose: () => void }) {
  // A copy, so that a change from elsewhere does not replace what is being typed.
  const saved: SaveSchedule = JSON.parse(JSON.stringify(props.saved));
  const [plan, set] = createStore({ ...saved });
  const [rhythm, setRhythm] = createStore(toRhythm(saved.when));
  setRhythm("at", (at) => at || nextHour());
  const timing = () => ({ when: toWhen(rhythm), timeZone: plan.timeZone });
  const options = chat()?.options;
  options?.prefetch();
  const offered = () => (hostOf(plan.workspace) === shownHost() && options?.value()?.models) || [];
  // A schedule is stored on its host, and cannot move to another.
  const places = () => workspaces().filter(({ id }) => !saved.id || hostOf(id) === hostOf(saved.id));
  const models = () => [...offered(), ...(saved.model ? [saved.model] : [])];

  function chooseModel(name: string) {
    const model = models().find((one) => nameOf(one) === name);
    set({ model: model && { provider: model.provider, id: model.id } });
  }

  /** The workspace file's command gets into a schedule only through this field, where the user sees it. */
  async function chooseWorktree(worktree: boolean) {
    set({ worktree });
    if (worktree && plan.setup === undefined) set({ setup: await proposedSetup(plan.workspace) });
    document.querySelector(".schedule-form .worktree-command")?.scrollIntoView({ block: "center" });
  }

  return (
    <Confirm
      title={t(saved.id ? "schedules.editTitle" : "schedules.add")}
      class="schedule-form form-tall"
      verb={t("common.save")}
      disabled={!plan.prompt.trim() || !isFilled(rhythm)}
      act={() => call("schedule.save", { ...plan, ...timing() })}
      onClose={props.onClose}
    >
      <Show when={plan.prompt !== saved.prompt}>
        <Unsaved />
      </Show>
      <label class="worktree-field">
        {t("schedules.prompt")}
        <textarea
          ref={(field) => queueMicrotask(() => saved.id || field.focus())}
          class="field"
          rows={3}
          placeholder={t("schedules.promptHint")}
          value={plan.prompt}
          onInput={(event) => set({ prompt: event.currentTarget.value })}
        />
      </label>
      <WhenFields rhythm={rhythm} set={setRhythm} />
      <Select
        label={t("schedules.zone")}
        values={zones}
        value={plan.timeZone}
        name={(zone) => zone ?? ""}
        onChange={(timeZone) => set({ timeZone })}
      />
      <Show when={isFilled(rhythm)} fallback={<p class="schedule-times">{t("schedules.unfilled")}</p>}>
        <NextTimes timing={timing()} />
      </Show>
      <Select
        label={t("schedules.workspace")}
        values={places().map(({ id }) => id)}
        value={plan.workspace}
        name={(workspace) => placeOf({ workspace, cwd: props.cwd ?? "" })}
        onChange={(workspace) => set({ workspace })}
      />
      <Select
        label={t("models.model")}
        values={["", ...models().map(nameOf)]}
        value={nameOf(plan.model)}
        name={(name) => name || t("schedules.default")}
        onChange={chooseModel}
      />
      <Select<Preset | "">
        label={t("preset.title")}
        values={["", "readOnly", "workspaceWrite", "fullAccess"]}
        value={plan.preset ?? ""}
        name={(preset) => t(preset ? `preset.${preset}` : "schedules.default")}
        onChange={(preset) => set({ preset: preset || undefined })}
      />
      <small>{t(plan.preset === "fullAccess" ? "preset.fullAccess.note" : "schedules.asks")}</small>
      <SwitchRow
        label={t("schedules.worktree")}
        hint={t("schedules.worktreeHint")}
        on={Boolean(plan.worktree)}
        onChange={(on) => chooseWorktree(on).catch(toastProblem)}
      />
      <Show when={plan.worktree}>
        <SetupField value={plan.setup ?? ""} hint={t("schedules.setupHint")} onInput={(setup) => set({ setup })} />
      </Show>
    </Confirm>
  );
}
