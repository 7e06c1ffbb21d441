import { type JSX, Show } from "solid-js";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { CopyButton } from "../../ui/CopyButton";
import { formatDate } from "../../ui/format";
import { useShared } from "./context";

const isLong = (text: string) => text.length > 1200 || text.split("\n").length > 14;

type Props = { id: string; text: string; time?: number; actions?: JSX.Element; children?: JSX.Element };

export function UserMessage(props: Props) {
  const { opened, toggle } = useShared();
  const open = () => !!opened[props.id];
  return (
    <article class="user" aria-label={t("transcript.you")}>
      <div class="user-bubble">
        <Show when={props.text}>
          <p data-folded={(isLong(props.text) && !open()) || undefined}>{props.text}</p>
        </Show>
        <Show when={isLong(props.text)}>
          <Button variant="ghost" size="small" aria-expanded={open()} onClick={() => toggle(props.id, !open())}>
            {t(open() ? "transcript.less" : "transcript.more")}
          </Button>
        </Show>
        {props.children}
      </div>
      <div class="user-meta">
        <Show when={props.time}>{(time) => <time>{formatDate(time())}</time>}</Show>
        <CopyButton label={t("transcript.copyMessage")} text={() => props.text} />
        {props.actions}
      </div>
    </article>
  );
}
