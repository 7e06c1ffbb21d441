import { Show } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import type { Comment } from "../../protocol/generated";
import { Button } from "../../ui/Button";
import { toastProblem } from "../../ui/toast";
import { recipient } from "./comments";

export function SendCollected(props: { workspace: string; comments: Comment[] }) {
  const count = () => props.comments.filter(({ state }) => state === "draft").length;
  const send = async () => call("comment.send", { workspace: props.workspace, session: await recipient() });
  return (
    <Show when={count() > 0}>
      <div class="comments-collected">
        <span class="truncate">{t("comments.unsent", { count: count() })}</span>
        <Button variant="primary" onClick={() => send().catch(toastProblem)}>
          {t("comments.sendAll")}
        </Button>
      </div>
    </Show>
  );
}
