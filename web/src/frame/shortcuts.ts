import { allActions, perform } from "../state/actions";
import { overlay } from "../state/overlay";
import { chatCovered, inPane } from "../state/strip";
import { isComposing, matches } from "../ui/keys";

export function onShortcut(event: KeyboardEvent) {
  // A field's autofill sends a keydown without a key.
  if (!event.key || event.defaultPrevented || isComposing(event)) return;
  if (event.key === "Escape" && (event.target as Element).closest(".explorer"))
    return document
      .querySelector<HTMLElement>(chatCovered() ? ".pane :is(.cm-content, textarea)" : "#message")
      ?.focus();
  const otherFind = inPane() ? "find" : "findInFile";
  const action = allActions.find(({ name, keys }) => keys && name !== otherFind && matches(event, keys));
  if (!action || action.enabled?.() === false) return;
  // In a dialog, a file, a terminal or a field other than the composer, Escape means "leave this".
  const elsewhere =
    overlay() ||
    inPane() ||
    (event.target as Element).closest("dialog, input:not([type=radio]), textarea:not(#message)");
  if (event.key === "Escape" && (elsewhere || event.repeat)) return;
  // In a dialog, the browser's own search is the one that helps.
  if (action.keys === "Mod+F" && overlay()) return;
  // Only a card that shows is answered, and a key that is held down must not answer the next.
  if (["allowOnce", "deny"].includes(action.name) && (overlay() || chatCovered() || event.repeat)) return;
  event.preventDefault();
  perform(action.name);
}
