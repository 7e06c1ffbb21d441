import type { Ref } from "solid-js";
import { t } from "../../i18n";
import { isComposing } from "../../ui/keys";
import { touch } from "../../ui/media";

type Props = {
  ref?: Ref<HTMLTextAreaElement>;
  text: string;
  onInput: (text: string) => void;
  onEnter: (event: KeyboardEvent) => void;
  onEscape: () => void;
};

/** Where a comment is typed, on a file or on a diff. */
export function CommentBox(props: Props) {
  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (event.key === "Escape") props.onEscape();
    else if (event.key === "Enter" && !event.shiftKey && !touch()) props.onEnter(event);
    else return;
    event.preventDefault();
  }
  return (
    <textarea
      ref={props.ref}
      class="field"
      rows="2"
      aria-label={t("comments.add")}
      placeholder={t("comments.placeholder")}
      value={props.text}
      onInput={({ currentTarget }) => props.onInput(currentTarget.value)}
      onKeyDown={onKeyDown}
    />
  );
}
