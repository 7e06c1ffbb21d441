import { type JSX, splitProps } from "solid-js";
import { t } from "../../i18n";
import { literal } from "../../ui/literal";
import { STORED } from "./config";

type Input = Omit<JSX.InputHTMLAttributes<HTMLInputElement>, "value" | "onInput">;
type Props = Input & { label: string; value: string | number | undefined; onInput: (value: string) => void };

export function Field(props: Props) {
  const [own, rest] = splitProps(props, ["label", "value", "onInput"]);
  // Read once: writing it back would turn a "0.0" that is being typed into "0".
  const { value = "" } = own;
  return (
    <label class="provider-field">
      {own.label}
      <input
        class="field"
        {...literal}
        value={value}
        onInput={(event) => own.onInput(event.currentTarget.value)}
        {...rest}
      />
    </label>
  );
}

/** Left empty, it keeps what is stored. */
export function SecretField(props: Props & { value: string }) {
  const wasStored = props.value === STORED;
  return (
    <Field
      label={props.label}
      type={props.value.startsWith("$") || props.value.startsWith("Bearer $") ? "text" : "password"}
      placeholder={wasStored ? t("custom.stored") : props.placeholder}
      value={wasStored ? "" : props.value}
      onInput={(value) => props.onInput(value || (wasStored ? STORED : ""))}
    />
  );
}
