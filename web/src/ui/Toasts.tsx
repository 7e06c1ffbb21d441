import X from "lucide-solid/icons/x";
import { createEffect, For, Show } from "solid-js";
import { t } from "../i18n";
import { Button } from "./Button";
import { topDialog } from "./Dialog";
import { Notice } from "./Notice";
import { dismiss, type Toast, toastProblem, toasts } from "./toast";

/** `low` keeps them off the buttons at the top of the page. */
export function Toasts(props: { low?: boolean }) {
  let home!: HTMLDivElement;
  let layer!: HTMLDivElement;
  createEffect(() => {
    // Its buttons work only inside the dialog on top, and showing it anew lifts it above that.
    const parent = (toasts().length > 0 && topDialog()) || home;
    if (layer.parentNode !== parent) parent.append(layer);
    layer.togglePopover(false);
    layer.togglePopover(toasts().length > 0);
  });

  function accept(toast: Toast) {
    dismiss(toast);
    toast.offer?.run().catch(toastProblem);
  }

  return (
    <div ref={home}>
      <div ref={layer} class="toasts" data-low={props.low && !topDialog()} popover="manual" aria-live="polite">
        <For each={toasts()}>
          {(toast) => (
            <Notice level={toast.level} text={toast.text}>
              <Show when={toast.offer}>
                <Button onClick={() => accept(toast)}>{toast.offer?.label}</Button>
              </Show>
              <Button icon={X} label={t("common.dismiss")} onClick={() => dismiss(toast)} />
            </Notice>
          )}
        </For>
      </div>
    </div>
  );
}
