// Taking changes back. Nothing that was edited since is touched until the user has chosen.
import { createSignal, For, onCleanup, Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { FileChange, Resolution, Undone } from "../../protocol/generated";
import { closeOverlay, openOverlay } from "../../state/overlay";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Segmented } from "../../ui/Segmented";
import { toast, toastProblem } from "../../ui/toast";
import { DiffView } from "../diff/DiffView";
import "./undo.css";

export type Resolutions = Record<string, Resolution>;
type Attempt = (resolve?: Resolutions) => Promise<Undone>;

const choices = ["keep", "revert"] as const;

/** The choice for each path, which is `keep` unless another was made. */
export const resolveAll = (paths: readonly string[], chosen: Resolutions): Resolutions =>
  Object.fromEntries(paths.map((path) => [path, chosen[path] === "revert" ? "revert" : "keep"]));

/** Asks for each file whether it stays as it is, or is taken back all the same. */
export function Conflicts(props: {
  paths: readonly string[];
  value: Resolutions;
  onChange: (value: Resolutions) => void;
}) {
  const all = () => resolveAll(props.paths, props.value);
  return (
    <div class="conflicts">
      <p class="form-hint">{t("undo.conflictsHint")}</p>
      <ul aria-label={t("undo.conflicts")}>
        <For each={props.paths}>
          {(path) => (
            <li>
              <span>{path}</span>
              <Segmented
                label={path}
                values={choices}
                value={all()[path] ?? "keep"}
                name={(choice) => t(`undo.${choice}`)}
                onChange={(choice) => props.onChange({ ...all(), [path]: choice })}
              />
            </li>
          )}
        </For>
      </ul>
      <Show when={props.paths.length > 2}>
        <Button onClick={() => props.onChange(Object.fromEntries(props.paths.map((path) => [path, "revert"])))}>
          {t("undo.revertAll")}
        </Button>
      </Show>
    </div>
  );
}

function ask(workspace: string, { conflicts, files }: Undone): Promise<Resolutions | undefined> {
  return new Promise((answer) =>
    openOverlay(() => {
      const [chosen, setChosen] = createSignal<Resolutions>({});
      const colliding = files.filter(({ path }) => conflicts.includes(path));
      onCleanup(() => answer(undefined));
      function proceed() {
        answer(resolveAll(conflicts, chosen()));
        closeOverlay();
      }
      return (
        <Form title={t("undo.conflicts")} class="conflicts-form" onClose={closeOverlay}>
          <Conflicts paths={conflicts} value={chosen()} onChange={setChosen} />
          <Show when={colliding.length > 0}>
            <h3>{t("undo.preview")}</h3>
            <div class="conflicts-preview">
              <DiffView workspace={workspace} files={colliding} />
            </div>
          </Show>
          <div class="form-row" data-end>
            <Button onClick={closeOverlay}>{t("common.cancel")}</Button>
            <Button variant="primary" onClick={proceed}>
              {t("undo.proceed")}
            </Button>
          </div>
        </Form>
      );
    }),
  );
}

/** Never rejects: it shows its own failure. `back` names the button that takes this back in turn. */
async function takeBack(workspace: string, attempt: Attempt, done: string, back?: "undo" | "redo"): Promise<boolean> {
  try {
    let resolve: Resolutions = {};
    let result = await attempt();
    while (result.conflicts.length > 0) {
      const chosen = await ask(workspace, result);
      if (!chosen) return false;
      resolve = { ...resolve, ...chosen };
      result = await attempt(resolve);
    }
    const { round, files, uncovered } = result;
    const said = [files.length > 0 ? done : t("undo.nothing")];
    if (uncovered.length > 0) said.push(t("undo.uncovered", { paths: uncovered.slice(0, 10).join(", ") }));
    const offer =
      round && back ? { label: t(`undo.${back}`), run: () => undoRound(workspace, round, back === "redo") } : undefined;
    toast(said.join("\n"), uncovered.length > 0 ? "warning" : "info", offer);
    return files.length > 0;
  } catch (problem) {
    toastProblem(problem);
    return false;
  }
}

/** Resolves to whether files have changed. `redo` only chooses the words, for a round that is itself an undo. */
export function undoRound(workspace: string, round: string, redo = false, offersBack = true): Promise<boolean> {
  const attempt: Attempt = (resolve) => call("round.undo", { workspace, round, resolve });
  const back = redo ? "undo" : "redo";
  return takeBack(workspace, attempt, t(redo ? "undo.redone" : "undo.undone"), offersBack ? back : undefined);
}

export function revert(workspace: string, file: FileChange, hunk?: number): Promise<boolean> {
  const attempt: Attempt = (resolve) => call("diff.revert", { workspace, file, hunk, resolve });
  const done = t(hunk === undefined ? "undo.reverted" : "undo.revertedHunk", { path: file.path });
  return takeBack(workspace, attempt, done, "undo");
}
