import FolderGit from "lucide-solid/icons/folder-git-2";
import { For, Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { Unsaved, Worktree } from "../../protocol/generated";
import { tabs } from "../../state/tabs";
import { Confirm } from "../../ui/Ask";
import { createLoad, Loaded } from "../../ui/Loaded";
import { toast } from "../../ui/toast";
import { leaveWorktree } from "./leave";
import "../../i18n/later";
import "./worktrees.css";

export function Names(props: { label: string; names: string[] }) {
  return (
    <Show when={props.names.length > 0}>
      <div class="worktree-names">
        <small>
          {props.label} · {props.names.length}
        </small>
        <ul aria-label={props.label}>
          <For each={props.names}>{(name) => <li>{name}</li>}</For>
        </ul>
      </div>
    </Show>
  );
}

function Losses(props: { worktree: Worktree; unsaved: Unsaved }) {
  const edited = () =>
    tabs().flatMap(({ workspace, unsaved, path }) =>
      workspace === props.worktree.workspace && unsaved && path ? [path] : [],
    );
  const lists = () => ({ ...props.unsaved, unsaved: edited() });
  const kinds = () =>
    (["unmerged", "uncommitted", "unsaved", "ignored"] as const).filter((kind) => lists()[kind].length > 0);
  return (
    <section class="worktree-box" aria-label={t("worktrees.lost", { branch: props.worktree.branch })}>
      <header>
        <FolderGit />
        <code class="truncate">{props.worktree.branch}</code>
        <small>{props.worktree.model?.id}</small>
      </header>
      <For each={kinds()} fallback={<small>{t("worktrees.nothingLost")}</small>}>
        {(kind) => <Names label={t(`worktrees.${kind}`)} names={lists()[kind]} />}
      </For>
    </section>
  );
}

/** Lists all that is only in some worktrees, and removes them if that is still all. */
export function Discard(props: { worktrees: Worktree[]; title?: string; onClose: () => void; onDone?: () => void }) {
  const { worktrees, onDone } = props;
  const number = worktrees.length === 1 ? "one" : "many";
  let left = worktrees;
  /** What a refused removal has listed. */
  const refused = new Map<string, Unsaved>();
  const losses = createLoad(() =>
    Promise.all(
      left.map(async (worktree) => {
        const { workspace } = worktree;
        const unsaved = refused.get(workspace) ?? (await call("worktree.status", { workspace })).unsaved;
        return { id: workspace, worktree, unsaved };
      }),
    ),
  );

  async function remove() {
    // Until the list shows, nothing has been agreed to.
    const agreed = new Map(losses.value()?.map(({ id, unsaved }) => [id, unsaved.version]));
    for (const worktree of left) {
      const { workspace } = worktree;
      const { unsaved } = await call("worktree.remove", { workspace, confirm: agreed.get(workspace) });
      if (unsaved) {
        refused.set(workspace, unsaved);
        await losses.reload();
        throw new Error(t("worktrees.changedMeanwhile"));
      }
      left = left.filter((one) => one !== worktree);
      await leaveWorktree(worktree);
    }
    toast(t(`worktrees.removed.${number}`));
    onDone?.();
  }

  return (
    <Confirm
      title={props.title ?? t(number === "one" ? "worktrees.discardAsk" : "worktrees.discardAllAsk")}
      text={t(`worktrees.discardHint.${number}`)}
      verb={t(props.title ? "worktrees.remove" : "worktrees.discard")}
      cancel={props.title ? t("worktrees.notNow") : undefined}
      act={remove}
      onClose={props.onClose}
    >
      <Loaded load={losses}>{(all) => <For each={all()}>{(one) => <Losses {...one} />}</For>}</Loaded>
    </Confirm>
  );
}
