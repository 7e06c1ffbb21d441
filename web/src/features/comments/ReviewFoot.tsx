import Pencil from "lucide-solid/icons/pencil";
import Trash from "lucide-solid/icons/trash";
import { createEffect, createSignal, For, on, Show } from "solid-js";
import { t } from "../../i18n";
import { perform } from "../../state/actions";
import { chat } from "../../state/navigation";
import { showChat } from "../../state/panes";
import { createAttempt } from "../../ui/attempt";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { focusSoon } from "../../ui/focus";
import { matches } from "../../ui/keys";
import { Notice } from "../../ui/Notice";
import { type Draft, lastLine, type Quote } from "../diff/file";
import type { Commenting } from "../diff/picking";
import { CommentBox } from "./CommentBox";
import { recipient } from "./comments";
import { reviewOf } from "./review";
import "./comments.css";

const [started, setStarted] = createSignal<void>(undefined, { equals: false });

function placeOf(quote: Quote): string {
  const lines = lastLine(quote) > quote.line ? `${quote.line}–${lastLine(quote)}` : quote.line;
  return t(quote.removed ? "review.oldPlace" : "review.place", { path: quote.path, lines });
}

/** `listed` is for where the lines do not show. */
export function ReviewCard(props: { workspace: string; comment: Draft; listed?: boolean; onEdit?: () => void }) {
  const { comment } = props;
  const review = reviewOf(props.workspace);
  function edit() {
    props.onEdit?.();
    review.edit(comment.id);
    if (props.listed) perform("changes");
    void focusSoon(".changes .comment-form textarea");
  }
  return (
    <article class="comment review-card" aria-label={placeOf(comment)}>
      <div class="comment-head">
        <small class="truncate">{placeOf(comment)}</small>
        <div>
          <Button size="small" icon={Pencil} label={t("review.edit")} onClick={edit} />
          <Button size="small" icon={Trash} label={t("comments.remove")} onClick={() => review.remove(comment.id)} />
        </div>
      </div>
      <Show when={props.listed}>
        <blockquote class="comment-quote">{comment.quote}</blockquote>
      </Show>
      <p>{comment.text}</p>
    </article>
  );
}

export function commentingIn(workspace: string): Commenting {
  const review = reviewOf(workspace);
  return {
    comments: () => review.read().comments,
    writing: () => review.read().writing,
    start(quote) {
      review.start(quote);
      setStarted();
    },
    card: (comment) => <ReviewCard workspace={workspace} comment={comment} />,
  };
}

function SendReview(props: { workspace: string; onClose: () => void }) {
  const review = reviewOf(props.workspace);
  const { busy, failure, attempt } = createAttempt();
  const ready = () => review.read().comments.length > 0 || Boolean(review.read().text.trim());

  const send = () =>
    ready() &&
    attempt(async () => {
      await review.send(await recipient());
      props.onClose();
      showChat();
    });

  return (
    <Form title={t("review.title")} onClose={props.onClose}>
      <For each={review.read().comments}>
        {(comment) => <ReviewCard workspace={props.workspace} comment={comment} listed onEdit={props.onClose} />}
      </For>
      <textarea
        class="field review-text"
        rows="3"
        aria-label={t("review.text")}
        placeholder={t("review.text")}
        value={review.read().text}
        onInput={({ currentTarget }) => review.change({ text: currentTarget.value })}
        onKeyDown={(event) => matches(event, "Mod+Enter") && send()}
      />
      <Show when={failure()}>{(text) => <Notice level="error" text={text()} />}</Show>
      <div class="form-row">
        <small class="truncate">
          {t("comments.to", { title: chat()?.session()?.view.title || t("frame.untitled") })}
        </small>
        <Button variant="primary" disabled={!ready()} aria-busy={busy()} onClick={send}>
          {t("review.send")}
        </Button>
      </div>
    </Form>
  );
}

export function FinishReview(props: { workspace: string }) {
  const [sending, setSending] = createSignal(false);
  const count = () => reviewOf(props.workspace).read().comments.length;
  return (
    <>
      <Show when={count() > 0}>
        <div class="comments-collected">
          <span class="truncate">{t("comments.unsent", { count: count() })}</span>
          <Button variant="primary" onClick={() => setSending(true)}>
            {t("review.finish")}
          </Button>
        </div>
      </Show>
      <Show when={sending()}>
        <SendReview workspace={props.workspace} onClose={() => setSending(false)} />
      </Show>
    </>
  );
}

/** The comment that is being written, or else those that wait to be sent. */
export function ReviewFoot(props: { workspace: string }) {
  let box: HTMLTextAreaElement | undefined;
  const review = reviewOf(props.workspace);
  const ready = () => Boolean(review.read().writing?.text.trim());
  createEffect(on(started, () => box?.focus(), { defer: true }));

  function close(keep: boolean) {
    if (keep) review.collect();
    else review.change({ writing: undefined });
    document.querySelector<HTMLElement>(".changes .diff-rows")?.focus();
  }

  return (
    <Show when={review.read().writing} fallback={<FinishReview workspace={props.workspace} />}>
      {(writing) => (
        <div class="comment-form">
          <CommentBox
            ref={box}
            text={writing().text}
            onInput={(text) => review.change({ writing: { ...writing(), text } })}
            onEnter={() => ready() && close(true)}
            onEscape={() => close(false)}
          />
          <div>
            <small class="truncate">{placeOf(writing())}</small>
            <Button variant="ghost" onClick={() => close(false)}>
              {t("common.cancel")}
            </Button>
            <Button variant="primary" disabled={!ready()} onClick={() => close(true)}>
              {t("review.add")}
            </Button>
          </div>
        </div>
      )}
    </Show>
  );
}
