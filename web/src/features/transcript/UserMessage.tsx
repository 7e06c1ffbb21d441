import File from "lucide-solid/icons/file";
import { createMemo, For, type JSX, Show } from "solid-js";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { CopyButton } from "../../ui/CopyButton";
import { formatDate } from "../../ui/format";
import { Chip } from "../composer/Chip";
import { findPicked } from "../composer/picked";
import { useShared } from "./context";

const isLong = (text: string) => text.length > 1200 || text.split("\n").length > 14;

/** The hub ends a prompt with a paragraph for each file that goes by its path. */
function findFiles(sent: string) {
  const paragraphs = sent.split("\n\n");
  const paths = paragraphs.map((paragraph) => /^Attached file: (.+)$/.exec(paragraph)?.[1] ?? "");
  const first = paths.lastIndexOf("") + 1;
  return { text: paragraphs.slice(0, first).join("\n\n"), files: paths.slice(first) };
}

type Props = { id: string; text: string; time?: number; actions?: JSX.Element; children?: JSX.Element };

export function UserMessage(props: Props) {
  const { opened, toggle, view } = useShared();
  const open = () => !!opened[props.id];
  const said = createMemo(() => {
    const { text, files } = findFiles(props.text);
    return { ...findPicked(text, view.workspace), files };
  });
  return (
    <article class="user" aria-label={t("transcript.you")}>
      <div class="user-bubble">
        <Show when={said().text}>
          <p data-folded={(isLong(said().text) && !open()) || undefined}>{said().text}</p>
        </Show>
        <Show when={isLong(said().text)}>
          <Button variant="ghost" size="small" aria-expanded={open()} onClick={() => toggle(props.id, !open())}>
            {t(open() ? "transcript.less" : "transcript.more")}
          </Button>
        </Show>
        <Show when={said().elements.length + said().files.length > 0}>
          <ul class="attachments">
            <For each={said().elements}>
              {(element) => (
                <li>
                  <Chip element={element} />
                </li>
              )}
            </For>
            <For each={said().files}>
              {(path) => (
                <li title={path}>
                  <File />
                  <div>
                    <span class="truncate">{path.replace(/.*[\\/]/, "")}</span>
                  </div>
                </li>
              )}
            </For>
          </ul>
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
