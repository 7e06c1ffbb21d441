import ArrowRightToLine from "lucide-solid/icons/arrow-right-to-line";
import CornerDownLeft from "lucide-solid/icons/corner-down-left";
import Delete from "lucide-solid/icons/delete";
import { For } from "solid-js";
import { t } from "../../i18n";
import type { PageInput } from "../../protocol/generated";
import { Button } from "../../ui/Button";
import { isComposing } from "../../ui/keys";
import { literal } from "../../ui/literal";
import { touch } from "../../ui/media";

const NAMED = /^(Backspace|Tab|Enter|Escape|Page(Up|Down)|End|Home|Arrow\w+|Delete)$/;
/** Select all, undo and redo. Other shortcuts stay Piazza's, and a paste arrives as text. */
const EDITING = /^[azy]$/i;
const BUTTONS = [
  { key: "Tab", icon: ArrowRightToLine },
  { key: "Backspace", icon: Delete },
  { key: "Enter", icon: CornerDownLeft },
] as const;

/** A picture cannot take typing. This box does, hands it on and stays empty. */
export function Keys(props: { ref: (box: HTMLTextAreaElement) => void; give: (input: PageInput) => void }) {
  let box!: HTMLTextAreaElement;

  function flush() {
    if (box.value) props.give({ type: "text", text: box.value });
    box.value = "";
  }

  function press(key: string) {
    flush();
    props.give({ type: "key", key });
  }

  function onKeyDown(event: KeyboardEvent) {
    const control = event.ctrlKey || event.metaKey;
    if (isComposing(event) || event.altKey || !(NAMED.test(event.key) || (control && EDITING.test(event.key)))) return;
    event.preventDefault();
    press(`${control ? "Control+" : ""}${event.shiftKey ? "Shift+" : ""}${event.key}`);
    // Tab belongs to the page, so this is the keyboard's way out.
    if (event.key === "Escape") box.parentElement?.querySelector("button")?.focus();
  }

  return (
    <>
      <textarea
        ref={(element) => {
          box = element;
          props.ref(element);
        }}
        class="field"
        rows="1"
        aria-label={t("browser.type")}
        placeholder={t(touch() ? "browser.type" : "browser.type.hint")}
        {...literal}
        onInput={(event) => event.isComposing || flush()}
        onCompositionEnd={flush}
        onKeyDown={onKeyDown}
      />
      <For each={touch() ? BUTTONS : []}>
        {({ key, icon }) => (
          <Button
            icon={icon}
            label={t(`browser.key.${key}`)}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => press(key)}
          />
        )}
      </For>
    </>
  );
}
