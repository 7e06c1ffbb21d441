import GitBranch from "lucide-solid/icons/git-branch";
import X from "lucide-solid/icons/x";
import { createSignal, For, Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { GitRepository } from "../../protocol/generated";
import { asProblem } from "../../protocol/problem";
import { workspace as shownWorkspace } from "../../state/navigation";
import { folderName } from "../../state/workspaces";
import { Button } from "../../ui/Button";
import { matches } from "../../ui/keys";
import { touch } from "../../ui/media";
import { stored } from "../../ui/stored";
import { dismiss, toasts } from "../../ui/toast";
import { fileCount } from "../diff/DiffBar";
import { SuggestMessage } from "../helper/SuggestMessage";

type Props = { workspace: string; repositories: GitRepository[]; staged: number; onDone: () => Promise<unknown> };

const [messages, updateMessages] = stored<Record<string, string | undefined>>("commitMessages", {});

const placeName = (root: string) => (root === "." ? folderName(shownWorkspace()?.cwd ?? root) : root);

function branchOf(repository: GitRepository): string {
  const branch = repository.branch ?? t("git.detached");
  return repository.merging ? t("git.merging", { branch }) : branch;
}

export function CommitBox(props: Props) {
  const { workspace } = props;
  let box!: HTMLTextAreaElement;
  const [root, setRoot] = createSignal<string>();
  const [busy, setBusy] = createSignal(false);
  const [result, setResult] = createSignal<{ failed: boolean; title: string; output: string }>();
  const repository = () => props.repositories.find((one) => one.root === root()) ?? props.repositories[0];
  const message = () => messages()[workspace] ?? "";
  const setMessage = (text: string) => updateMessages((all) => ({ ...all, [workspace]: text || undefined }));
  // A merge may be committed although it changes no file.
  const ready = () => Boolean(message().trim()) && (props.staged > 0 || repository()?.merging);

  async function commit(event: Event) {
    event.preventDefault();
    if (busy() || !message().trim()) return;
    // They would cover the result.
    toasts().forEach(dismiss);
    if (!ready()) return setResult({ failed: true, title: t("git.stageHow"), output: "" });
    // The button is about to be disabled, and would drop the focus.
    if (!touch()) box.focus();
    setBusy(true);
    setResult();
    try {
      const { commit, output } = await call("git.commit", { workspace, root: repository()?.root, message: message() });
      setResult({ failed: false, title: t("git.committed", { commit: commit.slice(0, 7) }), output });
      setMessage("");
    } catch (problem) {
      const { message, hint } = asProblem(problem);
      setResult({ failed: true, title: t("git.failed"), output: [message, hint].filter(Boolean).join("\n") });
    }
    // Also after a failure, since a hook may have changed files.
    await props.onDone();
    setBusy(false);
  }

  return (
    <form class="commit" onSubmit={commit}>
      <Show when={result()}>
        {(shown) => (
          <div class="commit-result" role={shown().failed ? "alert" : "status"}>
            <strong>{shown().title}</strong>
            <Button size="small" icon={X} label={t("common.dismiss")} onClick={() => setResult()} />
            <Show when={shown().output.trim()}>
              {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keys scroll it */}
              <pre tabindex="0">{shown().output.trim()}</pre>
            </Show>
          </div>
        )}
      </Show>
      <textarea
        ref={box}
        class="field"
        rows={Math.min(6, message().split("\n").length)}
        aria-label={t("git.message")}
        placeholder={t("git.message")}
        readOnly={busy()}
        value={message()}
        onInput={({ currentTarget }) => setMessage(currentTarget.value)}
        onKeyDown={(event) => matches(event, "Mod+Enter") && commit(event)}
      />
      <div class="commit-foot">
        <GitBranch />
        <Show
          when={props.repositories.length > 1}
          fallback={<For each={props.repositories}>{(one) => <span class="truncate">{branchOf(one)}</span>}</For>}
        >
          <select class="field" aria-label={t("git.repository")} onChange={({ target }) => setRoot(target.value)}>
            <For each={props.repositories}>
              {(one) => (
                <option value={one.root} selected={one === repository()}>
                  {placeName(one.root)} · {branchOf(one)}
                </option>
              )}
            </For>
          </select>
        </Show>
        <small class="truncate">
          {busy()
            ? t("git.busy")
            : props.staged
              ? t("git.stagedCount", { files: fileCount(props.staged) })
              : t("git.stageFirst")}
        </small>
        <Show when={props.staged > 0 && !message()}>
          <SuggestMessage workspace={workspace} root={repository()?.root} onMessage={setMessage} />
        </Show>
        <Button type="submit" variant="primary" disabled={!ready()} aria-busy={busy()}>
          {t("git.commit")}
        </Button>
      </div>
    </form>
  );
}
