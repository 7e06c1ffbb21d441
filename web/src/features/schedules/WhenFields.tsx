import { Match, Show, Switch } from "solid-js";
import type { SetStoreFunction } from "solid-js/store";
import { t } from "../../i18n";
import { literal } from "../../ui/literal";
import { Select } from "../../ui/Select";
import { type Rhythm, repeats, toWhen, weekdayName } from "./rhythm";

type Editing = { rhythm: Rhythm; set: SetStoreFunction<Rhythm> };

function Field(props: Editing & { name: "at" | "time" | "expression"; type: string; hint?: string }) {
  // Read once: a date that is half typed reads as empty, and writing that back would clear it.
  const value = props.rhythm[props.name];
  return (
    <label class="form-row" data-field={props.name}>
      <span>
        {t(`schedules.${props.name}`)}
        <small>{props.hint}</small>
      </span>
      <input
        class="field"
        type={props.type}
        {...literal}
        value={value}
        onInput={(event) => props.set(props.name, event.currentTarget.value)}
      />
    </label>
  );
}

export function WhenFields(props: Editing) {
  const { rhythm, set } = props;

  /** The cron field starts from what the simpler fields said. */
  function choose(repeat: Rhythm["repeat"]) {
    const when = toWhen(rhythm);
    set({ repeat, expression: when.type === "cron" ? when.expression : rhythm.expression });
  }

  return (
    <>
      <Select
        label={t("schedules.repeat")}
        values={repeats}
        value={rhythm.repeat}
        name={(repeat) => t(`schedules.repeat.${repeat}`)}
        onChange={choose}
      />
      <Show when={rhythm.repeat === "weekly"}>
        <Select
          label={t("schedules.weekday")}
          values={[1, 2, 3, 4, 5, 6, 0]}
          value={rhythm.weekday}
          name={weekdayName}
          onChange={(weekday) => set({ weekday })}
        />
      </Show>
      <Switch>
        <Match when={rhythm.repeat === "once"}>
          <Field {...props} name="at" type="datetime-local" />
        </Match>
        <Match when={rhythm.repeat === "cron"}>
          <Field {...props} name="expression" type="text" hint={t("schedules.cronHint")} />
        </Match>
        <Match when={rhythm.repeat !== "hourly"}>
          <Field {...props} name="time" type="time" />
        </Match>
      </Switch>
    </>
  );
}
