import { createResource, Show } from "solid-js";
import { t } from "../../i18n";
import type { ModelRef } from "../../protocol/generated";
import { useHostCall } from "../../state/hostScope";
import { workspace } from "../../state/navigation";
import { closing } from "../../state/overlay";
import type { Chat } from "../../state/session/chat";
import { learnWorkspace } from "../../state/workspaces";
import { Button } from "../../ui/Button";
import { toast } from "../../ui/toast";
import { levelName } from "./levels";

type Default = { provider?: string; model?: string; thinking?: string | null };

/** Gives the note under a picker's row, which says whose default it is. */
export function createMarks() {
  const call = useHostCall();
  const id = workspace()?.id;
  // A file that cannot be read leaves its marks out, and is reported where it is edited.
  const [pi] = createResource(() => call("defaults.read", {}).catch(() => undefined));
  const [own] = createResource(id, (workspace) => call("workspace.settings", { workspace }).catch(() => undefined));
  return (isIt: (given: Default) => boolean) =>
    [
      isIt({ provider: pi()?.model?.provider, model: pi()?.model?.id, thinking: pi()?.thinking }) && t("defaults.pi"),
      isIt(own()?.settings.model ?? {}) && t("defaults.workspace"),
    ]
      .filter(Boolean)
      .join(" · ");
}

/** Saves the session's model and level for new sessions. */
export function SaveDefault(props: { chat: Chat; model: ModelRef }) {
  const call = useHostCall();
  const level = () => props.chat.session()?.view.thinking ?? undefined;

  async function save(id?: string) {
    const [model, thinking] = [{ ...props.model }, level()];
    const changes = { model: { provider: model.provider, model: model.id, thinking } };
    if (id) learnWorkspace(await call("workspace.configure", { workspace: id, changes }));
    else await call("defaults.write", { model, thinking });
    toast(
      t(id ? "defaults.savedWorkspace" : "defaults.savedPi", { model: model.id, level: levelName(thinking ?? "off") }),
    );
  }

  return (
    <div class="save-default">
      <span class="truncate">{t("defaults.save", { model: props.model.id, level: levelName(level() ?? "off") })}</span>
      <Button size="small" onClick={closing(() => save())}>
        {t("defaults.forPi")}
      </Button>
      <Show when={workspace()}>
        <Button size="small" onClick={closing(() => save(workspace()?.id))}>
          {t("defaults.forWorkspace")}
        </Button>
      </Show>
    </div>
  );
}
