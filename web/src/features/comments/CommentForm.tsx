import { createEffect, createSignal, on, Show } from "solid-js";
import { createStore } from "solid-js/store";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { Comment } from "../../protocol/generated";
import { chat } from "../../state/navigation";
import { Button } from "../../ui/Button";
import { toastProblem } from "../../ui/toast";
import { CommentBox } from "./CommentBox";
import { recipient } from "./comments";
import { SendCollected } from "./SendCollected";
import "./comments.css";

export type Quote = { quote: string; line: number };

/** By tab, the comment that is being written, so that it waits while another tab shows. */
const [drafts, setDrafts] = createStore<Record<string, (Quote & { text: string }) | undefined>>({});
const [started, setStarted] = createSignal<void>(undefined, { equals: false });

/** Text that has been typed stays, and is about the new quote. */
export function startComment(tab: string, quote: Quote) {
  setDrafts(tab, { ...quote, text: drafts[tab]?.text ?? "" });
  setStarted();
}

type Props = { tab: string; workspace: string; path: string; comments: Comment[]; onDone: () => void };

/** The foot of a file: the comment that is being written, or else those that wait to be sent. */
export function CommentForm(props: Props) {
  let box: HTMLTextAreaElement | undefined;
  const [busy, setBusy] = createSignal(false);
  const draft = () => drafts[props.tab];
  const ready = () => Boolean(draft()?.text.trim()) && !busy();
  createEffect(on(started, () => box?.focus(), { defer: true }));

  function close() {
    setDrafts(props.tab, undefined);
    props.onDone();
  }

  async function add(collect: boolean) {
    const written = draft();
    if (!written || !ready()) return;
    const { workspace, path } = props;
    setBusy(true);
    try {
      await call("comment.add", { ...written, workspace, path, collect, session: await recipient() });
      close();
    } catch (problem) {
      toastProblem(problem);
    }
    setBusy(false);
  }

  return (
    <Show when={draft()} fallback={<SendCollected workspace={props.workspace} comments={props.comments} />}>
      {(written) => (
        <div class="comment-form">
          <blockquote class="comment-quote">{written().quote}</blockquote>
          <CommentBox
            ref={box}
            text={written().text}
            onInput={(text) => setDrafts(props.tab, { text })}
            onEnter={({ altKey }) => add(altKey)}
            onEscape={close}
          />
          <div>
            <small class="truncate">
              {t("comments.to", { title: chat()?.session()?.view.title || t("frame.untitled") })}
            </small>
            <Button variant="ghost" onClick={close}>
              {t("common.cancel")}
            </Button>
            <Button disabled={!ready()} title={t("comments.collectHint")} onClick={() => add(true)}>
              {t("comments.collect")}
            </Button>
            <Button variant="primary" disabled={!ready()} onClick={() => add(false)}>
              {t("comments.send")}
            </Button>
          </div>
        </div>
      )}
    </Show>
  );
}
