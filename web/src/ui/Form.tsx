import X from "lucide-solid/icons/x";
import type { JSX } from "solid-js";
import { t } from "../i18n";
import { Button } from "./Button";
import { Dialog, leave } from "./Dialog";
import { isComposing } from "./keys";
import "./form.css";

/** A dialog with a title and a close button. */
export function Form(props: { title: string; class?: string; onClose: () => void; children: JSX.Element }) {
  let body!: HTMLDivElement;
  const close = () => leave(props.onClose);

  /** The browser's own Escape would close a question together with the form that asked it. */
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Escape" || event.defaultPrevented || isComposing(event)) return;
    if ((event.target as Element).closest("dialog") !== body.closest("dialog")) return;
    event.preventDefault();
    close();
  }

  return (
    <Dialog label={props.title} variant="form" onClose={close}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys of its fields */}
      <div ref={body} onKeyDown={onKeyDown} class={`form ${props.class ?? ""}`} tabindex="-1" autofocus>
        <div class="form-head">
          <h2>{props.title}</h2>
          <Button icon={X} label={t("common.close")} onClick={close} />
        </div>
        {props.children}
      </div>
    </Dialog>
  );
}
