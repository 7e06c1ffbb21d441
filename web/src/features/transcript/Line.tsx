import ChevronRight from "lucide-solid/icons/chevron-right";
import { type Component, type JSX, Show } from "solid-js";
import { Dynamic } from "solid-js/web";

/** One quiet line that opens. */
export function Line(props: {
  icon: Component;
  verb: string;
  subject?: JSX.Element;
  /** The result and the time, after the subject. */
  children?: JSX.Element;
  open: boolean;
  onToggle: (open: boolean) => void;
}) {
  return (
    <button type="button" class="line" aria-expanded={props.open} onClick={() => props.onToggle(!props.open)}>
      <span class="line-icon">
        <Dynamic component={props.icon} />
      </span>
      <span class="line-verb truncate">{props.verb}</span>{" "}
      <Show when={props.subject}>{(subject) => <span class="line-subject truncate">{subject()}</span>}</Show>{" "}
      <span class="line-result">{props.children}</span>
      <ChevronRight class="line-chevron" />
    </button>
  );
}
