import FileIcon from "lucide-solid/icons/file";
import { createEffect, createMemo, createSignal, onCleanup } from "solid-js";
import { t } from "../../i18n";
import { call } from "../../protocol/connection";
import { explain } from "../../protocol/problem";
import { workspace } from "../../state/navigation";
import { closing } from "../../state/overlay";
import { openFile } from "../../state/panes";
import type { Choice } from "../../ui/Listbox";
import { nameOf, parentOf } from "../../ui/paths";

type Found = { asked: string; choices: Choice[]; failure?: string };

/** The files of the workspace that shows whose paths fit a query. `name:12` opens at that line. */
export function createFileChoices(typed: () => string) {
  const id = createMemo(() => workspace()?.id);
  const [found, setFound] = createSignal<Found>({ asked: "", choices: [] });

  createEffect(() => {
    const [asked, workspace] = [typed(), id()];
    const [, query, line] = asked.match(/^(.*?)(?::(\d*))?$/) ?? [];
    if (!query || !workspace) return void setFound({ asked, choices: [] });
    let wanted = true;
    onCleanup(() => {
      wanted = false;
    });
    const choice = (path: string): Choice => ({
      group: t("frame.files"),
      icon: FileIcon,
      label: nameOf(path),
      detail: path.includes("/") ? parentOf(path) : undefined,
      pick: closing(() => openFile(workspace, path, Number(line))),
    });
    call("file.find", { workspace, query, limit: 12 }).then(
      ({ paths }) => wanted && setFound({ asked, choices: paths.map(({ path }) => choice(path)) }),
      (problem) => wanted && setFound({ asked, choices: [], failure: explain(problem) }),
    );
  });

  return { choices: () => found().choices, failure: () => found().failure, current: () => found().asked === typed() };
}
