import { createMemo, createSignal, type JSX, Show } from "solid-js";
import { createStore, type SetStoreFunction } from "solid-js/store";
import { t } from "../../i18n";
import { createAttempt } from "../../ui/attempt";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { Unsaved } from "../../ui/Unsaved";
import { changesOf, type Draft, nameOf } from "./draft";
import "./workspaces.css";

export type Editing = { draft: Draft; set: SetStoreFunction<Draft> };

type Props = {
  /** Read once, so that a change from elsewhere does not replace what is being typed. */
  saved: Draft;
  /** Says where it is saved. */
  note: JSX.Element;
  save: (changes: Record<string, unknown>) => Promise<unknown>;
  children: (editing: Editing) => JSX.Element;
};

const copy = (draft: Draft): Draft => JSON.parse(JSON.stringify(draft));

/** A form whose fields edit a draft, with the button that saves what has changed. */
export function DraftForm(props: Props) {
  const [saved, setSaved] = createSignal(copy(props.saved));
  const [draft, set] = createStore(copy(saved()));
  const changes = createMemo(() => changesOf(saved(), draft));
  const unchanged = () => Object.keys(changes()).length === 0;
  const { busy, failure, attempt } = createAttempt();

  async function save() {
    const name = draft.memory.map(nameOf).find((name, index, all) => name && all.indexOf(name) < index);
    if (name) throw new Error(t("workspaces.memory.twice", { name }));
    const sent = copy(draft);
    await props.save(changes());
    setSaved(sent);
  }

  function submit(event: Event) {
    event.preventDefault();
    if (!unchanged()) void attempt(save);
  }

  return (
    <form class="draft-form" onSubmit={submit}>
      {props.children({ draft, set })}
      <Show when={!unchanged()}>
        <Unsaved />
      </Show>
      <div class="draft-foot">
        <Show when={failure()}>{(text) => <Notice level="error" text={text()} />}</Show>
        <div class="form-row">
          <small>{props.note}</small>
          <Button type="submit" variant="primary" aria-disabled={unchanged()} aria-busy={busy()}>
            {t("common.save")}
          </Button>
        </div>
      </div>
    </form>
  );
}
