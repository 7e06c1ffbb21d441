import { Show } from "solid-js";
import "./form.css";

type Props = { label: string; hint?: string; on: boolean; disabled?: boolean; onChange: (on: boolean) => unknown };

/** It moves at once, and then shows what has come of the change. */
export function SwitchRow(props: Props) {
  async function flip(box: HTMLInputElement) {
    await props.onChange(box.checked);
    box.checked = props.on;
  }
  return (
    <label class="form-row">
      <span>
        {props.label}
        <Show when={props.hint}>
          <small>{props.hint}</small>
        </Show>
      </span>
      <input
        type="checkbox"
        class="switch"
        checked={props.on}
        disabled={props.disabled}
        onChange={(event) => flip(event.currentTarget)}
      />
    </label>
  );
}
