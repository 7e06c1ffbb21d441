import Check from "lucide-solid/icons/check";
import { type Component, createEffect, Index, type JSX, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import "./listbox.css";

export type Choice = {
  label: string;
  detail?: string;
  /** More words that find it, and do not show. */
  also?: string;
  /** A sentence under the label. */
  note?: JSX.Element;
  /** Short text at the far end, such as a shortcut. */
  aside?: string;
  /** A heading, shown where it differs from the row before. */
  group?: string;
  icon?: Component;
  current?: boolean;
  pick: () => void;
};

type Props = {
  id: string;
  label: string;
  tabindex?: number;
  choices: Choice[];
  active: number;
  onActive: (index: number) => void;
};

/** A list that a text field steers: the field keeps the focus, and names the row `<id>-<index>` as active. */
export function Listbox(props: Props) {
  createEffect(() => {
    if (props.choices[props.active]) {
      document.getElementById(`${props.id}-${props.active}`)?.scrollIntoView({ block: "nearest" });
    }
  });
  return (
    <div
      class="listbox"
      id={props.id}
      role="listbox"
      aria-label={props.label}
      tabindex={props.tabindex ?? -1}
      onMouseDown={(event) => event.preventDefault()}
    >
      <Index each={props.choices}>
        {(choice, index) => (
          <>
            <Show when={choice().group !== props.choices[index - 1]?.group}>
              <div class="listbox-group" aria-hidden="true">
                {choice().group}
              </div>
            </Show>
            {/* biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the field has the keys */}
            <div
              id={`${props.id}-${index}`}
              role="option"
              aria-selected={index === props.active}
              aria-current={choice().current}
              onMouseMove={() => props.onActive(index)}
              onClick={() => choice().pick()}
            >
              <Dynamic component={choice().icon} />
              <span class="listbox-label truncate">{choice().label}</span>
              <span class="listbox-detail truncate">{choice().detail}</span>
              <Show when={choice().aside}>
                <span class="listbox-aside">{choice().aside}</span>
              </Show>
              <Show when={choice().current}>
                <Check class="listbox-check" />
              </Show>
              <Show when={choice().note}>
                <span class="listbox-note">{choice().note}</span>
              </Show>
            </div>
          </>
        )}
      </Index>
    </div>
  );
}
