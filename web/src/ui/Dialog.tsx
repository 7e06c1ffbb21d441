import { createContext, createSignal, type JSX, onCleanup, onMount } from "solid-js";
import { swipeAway } from "./swipe";
import "./dialog.css";

type Props = {
  label: string;
  /** On a phone, all but the drawer are bottom sheets. */
  variant: "form" | "picker" | "menu" | "drawer" | "full";
  /** Opens it as a menu beside this element. */
  anchor?: Element | null;
  onClose: () => void;
  children: JSX.Element;
};

type Question = (leave: () => void) => void;

const [open, setOpen] = createSignal<HTMLDialogElement[]>([]);
const questions = new WeakMap<HTMLDialogElement, Question | undefined>();

/** Lets the content of a dialog put a question before it is left. */
export const BeforeLeaving = createContext<(question?: Question) => void>();

/** Everything outside it is inert. */
export const topDialog = () => open().at(-1);

/** Does something that drops what the top dialog shows, or all of them, once any question there is answered. */
export function leave(act: () => void, dropped: "top" | "all" = "top") {
  const dialogs = dropped === "top" ? open().slice(-1) : open();
  const dialog = dialogs.findLast((one) => questions.get(one));
  const ask = dialog && questions.get(dialog);
  if (!ask) return act();
  // A phone's Back has closed it already.
  dialog.showModal();
  ask(act);
}

function beside(anchor: Element): JSX.CSSProperties {
  const box = anchor.getBoundingClientRect();
  const below = box.top < innerHeight / 2;
  return {
    "--left": `${box.left}px`,
    "--top": below ? `${box.bottom + 6}px` : "auto",
    "--bottom": below ? "auto" : `${innerHeight - box.top + 6}px`,
  };
}

/** A modal dialog that is open for as long as it is mounted. */
export function Dialog(props: Props) {
  let dialog!: HTMLDialogElement;
  let mounted = true;
  onMount(() => {
    dialog.showModal();
    swipeAway(dialog, props.variant === "drawer", () => props.onClose());
    setOpen((all) => [...all, dialog]);
  });
  onCleanup(() => {
    mounted = false;
    // Closing, unlike removing, gives the focus back.
    dialog.close();
    setOpen((all) => all.filter((one) => one !== dialog));
  });
  return (
    <dialog
      ref={dialog}
      class="dialog"
      aria-label={props.label}
      data-variant={props.variant}
      data-anchored={props.anchor ? "" : undefined}
      style={props.anchor ? beside(props.anchor) : undefined}
      onClose={() => mounted && props.onClose()}
      onMouseDown={(event) => {
        if (event.target !== dialog) return;
        event.preventDefault();
        props.onClose();
      }}
    >
      <div class="dialog-grip" />
      <div class="dialog-body">
        <BeforeLeaving.Provider value={(question) => questions.set(dialog, question)}>
          {props.children}
        </BeforeLeaving.Provider>
      </div>
    </dialog>
  );
}
