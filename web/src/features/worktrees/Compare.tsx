import { createMemo, createSignal, For, Show } from "solid-js";
import { t } from "../../i18n";
import type { Worktree } from "../../protocol/generated";
import { showSession } from "../../state/navigation";
import { closeOverlay } from "../../state/overlay";
import { createSessionList } from "../../state/sessionList";
import { worktrees } from "../../state/workspaces";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Column } from "./Column";
import { Discard } from "./Discard";
import { Merge } from "./Merge";
import "./compare.css";

/** The worktrees that were given one prompt, side by side. */
export function Compare(props: { group: string }) {
  const all = createMemo(() => worktrees().filter(({ group }) => group === props.group));
  const [kept, setKept] = createSignal<Worktree>();
  const [discarding, setDiscarding] = createSignal(false);
  const first = all()[0]?.workspace;
  const sessions = first ? createSessionList(() => ({ workspace: first }), { first: 1, still: true }) : undefined;

  return (
    <Form title={t("compare.title")} class="compare" onClose={closeOverlay}>
      <Show when={all().length > 0} fallback={<p class="rows-empty">{t("compare.gone")}</p>}>
        <div class="form-row">
          <p class="form-hint truncate">{sessions?.page()?.sessions[0]?.title}</p>
          <Button variant="ghost" onClick={() => setDiscarding(true)}>
            {t("compare.discardAll")}
          </Button>
        </div>
        <div class="compare-columns">
          <For each={all()}>{(worktree) => <Column worktree={worktree} onKeep={() => setKept(worktree)} />}</For>
        </div>
      </Show>
      <Show when={kept()} keyed>
        {(worktree) => (
          <Merge
            worktree={worktree}
            others={all().filter((one) => one !== worktree)}
            onClose={() => setKept()}
            onRemoved={() => showSession(worktree.session)}
          />
        )}
      </Show>
      <Show when={discarding()}>
        <Discard worktrees={all()} onClose={() => setDiscarding(false)} onDone={closeOverlay} />
      </Show>
    </Form>
  );
}
