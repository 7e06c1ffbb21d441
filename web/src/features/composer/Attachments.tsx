import File from "lucide-solid/icons/file";
import X from "lucide-solid/icons/x";
import { For, Show } from "solid-js";
import { t } from "../../i18n";
import type { Draft } from "../../state/session/draft";
import { Button } from "../../ui/Button";
import { formatBytes } from "../../ui/format";
import { Chip } from "./Chip";

export function Attachments(props: { draft: Draft }) {
  const remove = (name: string, onClick: () => void) => (
    <Button size="small" icon={X} label={t("composer.detach", { name })} onClick={onClick} />
  );
  return (
    <Show when={props.draft.attachments().length + props.draft.uploads().length > 0}>
      <ul class="attachments" aria-label={t("composer.attachments")}>
        <For each={props.draft.attachments()}>
          {({ id, name, size, thumbnail, element }) =>
            element ? (
              <li>
                <Chip element={element} thumbnail={thumbnail} />
                {remove(element.label, () => props.draft.detach(id))}
              </li>
            ) : (
              <li title={name}>
                {thumbnail ? <img src={thumbnail} alt={name} /> : <File />}
                <div>
                  <span class="truncate">{name}</span>
                  <small>{formatBytes(size)}</small>
                </div>
                {remove(name, () => props.draft.detach(id))}
              </li>
            )
          }
        </For>
        <For each={props.draft.uploads()}>
          {({ name, progress, cancel }) => (
            <li title={name}>
              <span class="spinner" />
              <div>
                <span class="truncate">{name}</span>
                <small>{t("composer.uploading", { percent: Math.round(progress() * 100) })}</small>
              </div>
              {remove(name, cancel)}
            </li>
          )}
        </For>
      </ul>
    </Show>
  );
}
