import { type JSX, onCleanup, Show } from "solid-js";
import { t } from "../../i18n";
import { createAttempt } from "../../ui/attempt";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { focusFirstField } from "../../ui/focus";
import { Notice } from "../../ui/Notice";
import { toast } from "../../ui/toast";

type Props = {
  title: string;
  verb: string;
  /** Shown while `act` is under way. */
  progress: string;
  act: () => Promise<unknown>;
  /** Comes after a success, unless the form has been closed meanwhile. */
  onDone: () => void;
  onClose: () => void;
  /** Stands under a failure. */
  after?: JSX.Element;
  children: JSX.Element;
};

/** A form whose work may take minutes, and goes on if it is closed. */
export function SlowForm(props: Props) {
  const { busy, failure, attempt } = createAttempt();
  let isOpen = true;
  onCleanup(() => {
    isOpen = false;
  });

  async function submit(event: Event) {
    event.preventDefault();
    await attempt(() => props.act().then(() => isOpen && props.onDone()));
    const why = failure();
    if (why && !isOpen) toast(why, "error");
  }

  return (
    <Form title={props.title} class="form-long host-dialog" onClose={props.onClose}>
      <form ref={focusFirstField} class="host-form" onSubmit={submit}>
        {props.children}
        <Show when={failure()}>
          {(why) => (
            <div ref={(box) => queueMicrotask(() => box.scrollIntoView({ block: "nearest" }))} class="host-form">
              <Notice level="error" text={why()} />
              {props.after}
            </div>
          )}
        </Show>
        <p class="host-progress" role="status">
          <Show when={busy()}>
            <span class="spinner" />
            {props.progress}
          </Show>
        </p>
        <div class="form-row" data-end>
          <Button onClick={props.onClose}>{t(busy() ? "common.close" : "common.cancel")}</Button>
          <Button type="submit" variant="primary" aria-busy={busy()}>
            {props.verb}
          </Button>
        </div>
      </form>
    </Form>
  );
}
