import Minus from "lucide-solid/icons/minus";
import Plus from "lucide-solid/icons/plus";
import { createMemo, Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { DiffSource, FileChange } from "../../protocol/generated";
import { setShown } from "../../state/changes";
import { Button } from "../../ui/Button";
import { Loaded } from "../../ui/Loaded";
import { Segmented } from "../../ui/Segmented";
import { CommitBox } from "./CommitBox";
import { Detail, Reviewable } from "./Detail";
import { createLive } from "./live";

const types = ["working", "unstaged", "staged"] as const;

export const inGit = (source: DiffSource | undefined) => types.find((type) => type === source?.type);

const pathsOf = (files: FileChange[] = []) => files.flatMap(({ path, from }) => (from ? [path, from] : [path]));

/** What has changed since the last commit, to stage and commit. */
export function WorkingTree(props: { workspace: string; type: (typeof types)[number] }) {
  const { workspace } = props;
  const tree = createLive(async () => {
    const list = (type: typeof props.type) => call("diff.list", { workspace, source: { type } });
    const [working, unstaged, staged, git] = await Promise.all([
      list("working"),
      list("unstaged"),
      list("staged"),
      call("git.list", { workspace }),
    ]);
    return { working, unstaged, staged, ...git };
  });
  const count = (type: typeof props.type) => tree.value()?.[type].files.length ?? 0;
  /** The paths that each method has something to do for. */
  const movable = {
    stage: createMemo(() => new Set(pathsOf(tree.value()?.unstaged.files))),
    unstage: createMemo(() => new Set(pathsOf(tree.value()?.staged.files))),
  };
  const move = (how: keyof typeof movable, paths: string[]) => tree.after(call(`git.${how}`, { workspace, paths }));

  function Move(own: { how: keyof typeof movable; file: FileChange }) {
    const paths = () => pathsOf([own.file]).filter((path) => movable[own.how]().has(path));
    return (
      <Show when={props.type !== (own.how === "stage" ? "staged" : "unstaged") && paths().length > 0}>
        <Button
          class="changes-move"
          variant="ghost"
          icon={own.how === "stage" ? Plus : Minus}
          title={t(`git.${own.how}`)}
          onClick={() => move(own.how, paths())}
        >
          <span>{t(`git.${own.how}`)}</span>
        </Button>
      </Show>
    );
  }

  const all = () =>
    props.type === "staged" || (props.type === "working" && count("staged") && !count("unstaged"))
      ? "unstage"
      : "stage";
  const actions = (
    <div class="changes-filter">
      <Segmented
        label={t("git.show")}
        values={types}
        value={props.type}
        name={(type) => `${t(`git.${type}`)} ${count(type) || ""}`.trim()}
        onChange={(type) => setShown(workspace, { type })}
      />
      <Button disabled={movable[all()]().size === 0} onClick={() => move(all(), [...movable[all()]()])}>
        {t(`git.${all()}All`)}
      </Button>
    </div>
  );

  return (
    <Detail workspace={workspace} title={t("changes.working")} about={t(`git.${props.type}About`)} actions={actions}>
      <Loaded load={tree}>
        {(loaded) => (
          <Show when={loaded().repositories.length > 0} fallback={<p class="blank">{t("git.noRepository")}</p>}>
            <Show when={props.type} keyed>
              {(type) => (
                <Reviewable
                  workspace={workspace}
                  diff={loaded()[type]}
                  empty={t(`git.${type}Empty`)}
                  revertible={type !== "staged"}
                  actions={(file) => [<Move how="unstage" file={file} />, <Move how="stage" file={file} />]}
                  onStale={tree.reload}
                />
              )}
            </Show>
            <CommitBox
              workspace={workspace}
              repositories={loaded().repositories}
              staged={count("staged")}
              onDone={tree.reload}
            />
          </Show>
        )}
      </Loaded>
    </Detail>
  );
}
