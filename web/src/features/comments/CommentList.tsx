import { For, Show } from "solid-js";
import { t } from "../../i18n";
import type { Comment } from "../../protocol/generated";
import { openFile } from "../../state/panes";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { CommentCard, linesOf } from "./CommentCard";
import { createComments } from "./comments";
import { FinishReview, ReviewCard } from "./ReviewFoot";
import { reviewOf } from "./review";
import { SendCollected } from "./SendCollected";
import "../../i18n/later";

/** The sidebar's list of a workspace's comments. */
export default function CommentList(props: { workspace: string }) {
  const { workspace } = props;
  const comments = createComments(workspace);
  const inReview = () => reviewOf(workspace).read().comments;
  const current = () => comments.list().filter(({ state }) => state !== "resolved");
  const resolved = () => comments.list().filter(({ state }) => state === "resolved");
  const card = (comment: Comment) => (
    <CommentCard comment={comment} quoted>
      <button type="button" class="comment-place" onClick={() => openFile(workspace, comment.path, comment.line)}>
        {comment.path}:{linesOf(comment)}
      </button>
    </CommentCard>
  );
  return (
    <div class="comments">
      <div class="comments-list">
        <Show when={comments.failure()}>
          {(text) => (
            <Notice level="error" text={text()}>
              <Button onClick={comments.read}>{t("common.retry")}</Button>
            </Notice>
          )}
        </Show>
        <For each={inReview()}>{(comment) => <ReviewCard workspace={workspace} comment={comment} listed />}</For>
        <For each={current()}>{card}</For>
        <Show when={inReview().length + current().length === 0}>
          <p class="slow">{t(comments.loaded() ? "comments.none" : "common.loading")}</p>
        </Show>
        <Show when={resolved().length > 0}>
          <details>
            <summary>{t("comments.resolvedCount", { count: resolved().length })}</summary>
            <For each={resolved()}>{card}</For>
          </details>
        </Show>
      </div>
      <FinishReview workspace={workspace} />
      <SendCollected workspace={workspace} comments={comments.list()} />
    </div>
  );
}
