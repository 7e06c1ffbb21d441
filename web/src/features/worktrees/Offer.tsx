import Columns3 from "lucide-solid/icons/columns-3";
import FolderGit from "lucide-solid/icons/folder-git-2";
import { Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import { perform } from "../../state/actions";
import { Button } from "../../ui/Button";
import { createLoad } from "../../ui/Loaded";
import "../../i18n/later";

/** For an empty session in a repository. */
export default function Offer(props: { workspace: string }) {
  const git = createLoad(() => call("git.list", { workspace: props.workspace }));
  return (
    <Show when={git.value()?.repositories[0]?.root === "."}>
      <Button icon={FolderGit} title={t("worktrees.startHint")} onClick={() => perform("worktree")}>
        {t("worktrees.start")}
      </Button>
      <Button icon={Columns3} title={t("compare.hint")} onClick={() => perform("compare")}>
        {t("compare.title")}
      </Button>
    </Show>
  );
}
