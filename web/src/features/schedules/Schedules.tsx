import Plus from "lucide-solid/icons/plus";
import { createEffect, createSignal, on, Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { SaveSchedule, Schedule } from "../../protocol/generated";
import { hub } from "../../state/hub";
import { home } from "../../state/navigation";
import { closeOverlay } from "../../state/overlay";
import { workspaces } from "../../state/workspaces";
import { Confirm } from "../../ui/Ask";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { createLoad, Loaded } from "../../ui/Loaded";
import { Rows } from "../../ui/Rows";
import { ScheduleForm } from "./ScheduleForm";
import { planOf, ScheduleRow } from "./ScheduleRow";
import "./schedules.css";

/** Of every workspace. With a prompt, it opens the form for a new one. */
export function Schedules(props: { prompt: string }) {
  const list = createLoad(() => call("schedule.list", {}));
  createEffect(on(() => hub.workspaceRevision, list.reload, { defer: true }));
  const [editing, setEditing] = createSignal<{ saved: SaveSchedule; cwd?: string }>();
  const [removing, setRemoving] = createSignal<Schedule>();
  const workspace = () => (home() ?? workspaces()[0])?.id;

  function add(prompt: string) {
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    const when = { type: "cron", expression: "0 9 * * *" } as const;
    setEditing({ saved: { workspace: workspace() ?? "", prompt, when, timeZone } });
  }
  // After this dialog has opened, so that the form is above it.
  if (props.prompt) setTimeout(add, 0, props.prompt);

  return (
    <Form title={t("frame.schedules")} class="schedules" onClose={closeOverlay}>
      <Loaded load={list}>
        {(known) => (
          <Rows label={t("frame.schedules")} each={known().schedules} empty={t("schedules.none")}>
            {(schedule) => (
              <ScheduleRow
                schedule={schedule}
                onEdit={() => setEditing({ saved: planOf(schedule), cwd: schedule.cwd })}
                onRemove={() => setRemoving(schedule)}
              />
            )}
          </Rows>
        )}
      </Loaded>
      <div class="form-row">
        <small>{t(workspace() ? "schedules.note" : "resources.noWorkspace")}</small>
        <Button variant="primary" icon={Plus} disabled={!workspace()} onClick={() => add("")}>
          {t("schedules.add")}
        </Button>
      </div>
      <Show when={editing()} keyed>
        {(shown) => <ScheduleForm {...shown} onClose={() => setEditing()} />}
      </Show>
      <Show when={removing()} keyed>
        {({ id }) => (
          <Confirm
            title={t("schedules.removeAsk")}
            text={t("schedules.removeHint")}
            verb={t("schedules.remove")}
            act={() => call("schedule.remove", { id })}
            onClose={() => setRemoving()}
          />
        )}
      </Show>
    </Form>
  );
}
