// The right-hand side of the Changes view.
import ArrowLeft from "lucide-solid/icons/arrow-left";
import FileText from "lucide-solid/icons/file-text";
import Undo2 from "lucide-solid/icons/undo-2";
import { type JSX, Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { DiffSource, FileChange } from "../../protocol/generated";
import { setShown } from "../../state/changes";
import { openFile } from "../../state/panes";
import { Button } from "../../ui/Button";
import { Loaded } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { commentingIn } from "../comments/ReviewFoot";
import { DiffView } from "../diff/DiffView";
import { createLive } from "./live";
import { revert } from "./undo";

type Frame = { workspace: string; title: string; about?: JSX.Element; actions?: JSX.Element; children: JSX.Element };

export function Detail(props: Frame) {
  return (
    <div class="changes-detail">
      <div class="changes-head">
        <Button
          class="changes-back"
          icon={ArrowLeft}
          label={t("changes.back")}
          onClick={() => setShown(props.workspace)}
        />
        <div>
          <h2 class="truncate" title={props.title}>
            {props.title}
          </h2>
          <p>{props.about}</p>
        </div>
        {props.actions}
      </div>
      {props.children}
    </div>
  );
}

type Props = {
  workspace: string;
  diff: { files: FileChange[]; shared: string[]; more?: boolean };
  /** What to say when there is no file. */
  empty: string;
  goTo?: { path?: string };
  /** False where the new side is not what is on disk. */
  revertible?: boolean;
  actions?: (file: FileChange) => JSX.Element;
  onStale?: () => void;
};

/** A diff that can be commented on and reverted. */
export function Reviewable(props: Props) {
  const { workspace } = props;
  const revertible = props.revertible ?? true;
  const takeBack = (file: FileChange, hunk?: number) => revert(workspace, file, hunk).then(props.onStale);
  const actions = (file: FileChange) => (
    <>
      {props.actions?.(file)}
      <Show when={file.after}>
        <Button icon={FileText} label={t("changes.open")} onClick={() => openFile(workspace, file.path)} />
      </Show>
      <Show when={revertible}>
        <Button icon={Undo2} label={t("changes.revert")} onClick={() => takeBack(file)} />
      </Show>
    </>
  );
  const commenting = commentingIn(workspace);
  return (
    <Show when={props.diff.files.length > 0} fallback={<p class="blank">{props.empty}</p>}>
      <Show when={props.diff.more}>
        <Notice level="warning" text={t("changes.more", { count: props.diff.files.length })} />
      </Show>
      <DiffView
        workspace={workspace}
        files={props.diff.files}
        shared={props.diff.shared}
        goTo={props.goTo}
        actions={actions}
        revertHunk={revertible ? takeBack : undefined}
        commenting={commenting}
        onStale={props.onStale}
      />
    </Show>
  );
}

/** All that a session, or a worktree, has changed. */
export function SourceDetail(props: { workspace: string; source: DiffSource; title: string }) {
  const { workspace, source } = props;
  const diff = createLive(() => call("diff.list", { workspace, source }));
  return (
    <Detail
      workspace={workspace}
      title={props.title}
      about={t(source.type === "session" ? "changes.sessionAbout" : "changes.worktreeAbout")}
    >
      <Loaded load={diff}>
        {(loaded) => (
          <Reviewable workspace={workspace} diff={loaded()} empty={t("changes.none")} onStale={diff.reload} />
        )}
      </Loaded>
    </Detail>
  );
}
