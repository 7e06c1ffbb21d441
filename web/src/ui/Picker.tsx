import Search from "lucide-solid/icons/search";
import { createComputed, createMemo, createSignal, createUniqueId, type JSX, on, Show } from "solid-js";
import { t } from "../i18n";
import { Dialog } from "./Dialog";
import { isComposing, stepThrough } from "./keys";
import { type Choice, Listbox } from "./Listbox";
import { touch } from "./media";
import "./picker.css";

type Props = {
  label: string;
  placeholder: string;
  query: string;
  onQuery: (query: string) => void;
  choices: Choice[];
  /** Shown in place of "No matches", such as why there is no list yet. */
  status?: string;
  /** It is opened in order to type. Otherwise a phone shows its keyboard only once the field is tapped. */
  typed?: boolean;
  anchor?: Element | null;
  /** Takes the place of the search icon. */
  lead?: JSX.Element;
  /** Stands after the field. */
  trail?: JSX.Element;
  footer?: JSX.Element;
  /** Comes before the picker's own keys, which it can turn off with `preventDefault`. */
  onKeyDown?: (event: KeyboardEvent, active: Choice | undefined) => void;
  onClose: () => void;
};

/** The choices that hold every word of the query. */
export function search(choices: Choice[], query: string): Choice[] {
  const words = query.toLowerCase().split(/\s+/);
  return choices.filter(({ label, detail = "", also = "" }) => {
    const text = `${label} ${detail} ${also}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/** A dialog with a search field over a list. */
export function Picker(props: Props) {
  const id = createUniqueId();
  const choices = createMemo(() => props.choices);
  const [moved, setMoved] = createSignal<number>();
  const [typing, setTyping] = createSignal(props.typed || !touch());
  const start = () => (props.query ? 0 : choices().findIndex((choice) => choice.current));
  const active = () => Math.max(0, Math.min(moved() ?? start(), choices().length - 1));
  const listed = createMemo(() => `${props.query}\n${props.label}\n${props.placeholder}`);
  createComputed(on(listed, () => setMoved()));

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    const choice = choices()[active()];
    props.onKeyDown?.(event, choice);
    if (event.defaultPrevented) return;
    const next = stepThrough(event, active(), choices().length);
    if (next === undefined && event.key !== "Enter") return;
    event.preventDefault();
    if (next === undefined) choice?.pick();
    else setMoved(next);
  }

  return (
    <Dialog label={props.label} variant="picker" anchor={props.anchor} onClose={props.onClose}>
      <div class="picker-search">
        <span class="picker-lead">{props.lead ?? <Search />}</span>
        <input
          autofocus
          role="combobox"
          aria-label={props.label}
          aria-expanded="true"
          aria-controls={id}
          aria-activedescendant={choices().length > 0 ? `${id}-${active()}` : undefined}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          inputmode={typing() ? "text" : "none"}
          onPointerDown={() => setTyping(true)}
          placeholder={props.placeholder}
          value={props.query}
          onInput={(event) => props.onQuery(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        {props.trail}
      </div>
      <Listbox id={id} label={props.label} choices={choices()} active={active()} onActive={setMoved} />
      <Show when={props.status ?? (choices().length === 0 && t("common.noMatches"))}>
        {(status) => (
          <p class="picker-status" role="status">
            {status()}
          </p>
        )}
      </Show>
      <Show when={props.footer}>{(footer) => <div class="picker-footer">{footer()}</div>}</Show>
    </Dialog>
  );
}
