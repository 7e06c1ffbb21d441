import { createUniqueId } from "solid-js";
import { t } from "../../i18n";
import { literal } from "../../ui/literal";
import "./worktrees.css";

/** It grows with its text, so that no part of a command is out of sight. */
export function SetupField(props: { value: string; hint: string; onInput: (value: string) => void }) {
  const id = createUniqueId();
  return (
    <div class="worktree-field">
      <label for={id}>{t("worktrees.setup")}</label>
      <textarea
        id={id}
        class="field worktree-command"
        rows={props.value.split("\n").length + Math.floor(props.value.length / 40)}
        {...literal}
        placeholder={t("worktrees.setup.example")}
        value={props.value}
        onInput={(event) => props.onInput(event.currentTarget.value)}
      />
      <small>{props.hint}</small>
    </div>
  );
}
