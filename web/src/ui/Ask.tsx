import { type JSX, onMount, Show } from "solid-js";
import { t } from "../i18n";
import { createAttempt } from "./attempt";
import { Button } from "./Button";
import { Form } from "./Form";
import { Notice } from "./Notice";

type Question = { title: string; text?: string; class?: string; onClose: () => void };

type Acting = {
  act: () => Promise<unknown>;
  /** What stands between the text and the last row. */
  body?: JSX.Element;
  children: (busy: () => boolean) => JSX.Element;
};

/** A dialog that closes once `act` has succeeded, unless that returns `"stay"`, and otherwise says why not. */
function Asking(props: Question & Acting) {
  const { busy, failure, attempt } = createAttempt();

  function submit(event: Event) {
    event.preventDefault();
    void attempt(async () => (await props.act()) === "stay" || props.onClose());
  }

  return (
    <Form title={props.title} class={props.class} onClose={props.onClose}>
      <Show when={props.text}>
        <p class="form-hint">{props.text}</p>
      </Show>
      {props.body}
      <Show when={failure()}>{(text) => <Notice level="error" text={text()} />}</Show>
      <form class="form-row" data-end onSubmit={submit}>
        {props.children(busy)}
      </form>
    </Form>
  );
}

type Field = {
  label: string;
  value: string;
  /** How much of the value's start is selected, if not all of it. */
  selected?: number;
  field?: JSX.InputHTMLAttributes<HTMLInputElement>;
  /** The name of the button, if that is not "Save". */
  verb?: string;
  save: (value: string) => Promise<unknown>;
};

/** Asks for one line. */
export function Ask(props: Question & Field) {
  let input!: HTMLInputElement;
  // Read once, so that a change from elsewhere does not replace what is being typed.
  const { value } = props;
  function select() {
    input.select();
    if (props.selected) input.selectionEnd = props.selected;
  }
  onMount(() => queueMicrotask(select));
  return (
    <Asking {...props} act={() => props.save(input.value.trim())}>
      {(busy) => (
        <>
          <input ref={input} class="field" type="text" aria-label={props.label} value={value} {...props.field} />
          <Button type="submit" variant="primary" aria-busy={busy()}>
            {props.verb ?? t("common.save")}
          </Button>
        </>
      )}
    </Asking>
  );
}

type Choice = { verb: string; cancel?: string; disabled?: boolean; act: Acting["act"]; children?: JSX.Element };

export function Confirm(props: Question & Choice) {
  return (
    <Asking {...props} body={props.children}>
      {(busy) => (
        <>
          <Button onClick={props.onClose}>{props.cancel ?? t("common.cancel")}</Button>
          <Button type="submit" variant="primary" disabled={props.disabled} aria-busy={busy()}>
            {props.verb}
          </Button>
        </>
      )}
    </Asking>
  );
}
