import ChevronDown from "lucide-solid/icons/chevron-down";
import ChevronsDownUp from "lucide-solid/icons/chevrons-down-up";
import ChevronsUpDown from "lucide-solid/icons/chevrons-up-down";
import { batch, createSignal, Show } from "solid-js";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import type { Choice } from "../../ui/Listbox";
import { Picker, search } from "../../ui/Picker";
import { nameOf } from "../../ui/paths";
import { Segmented } from "../../ui/Segmented";
import { Counts, sumLines } from "./Counts";
import type { DiffFile } from "./file";

const MOST_LISTED = 200;

export const fileCount = (count: number) => t(count === 1 ? "diff.file" : "diff.files", { count });

type Props = {
  files: DiffFile[];
  /** Undefined where there is no room for a choice. */
  split: boolean | undefined;
  hint?: string;
  onSplit: (split: boolean) => void;
  onGoTo: (path: string) => void;
};

function FilePicker(props: Pick<Props, "files" | "onGoTo"> & { onClose: () => void }) {
  const [query, setQuery] = createSignal("");
  const choices = props.files.map(
    ({ change: { path, added, removed } }): Choice => ({
      label: nameOf(path),
      detail: path,
      aside: `+${added} −${removed}`,
      pick() {
        props.onGoTo(path);
        props.onClose();
      },
    }),
  );
  return (
    <Picker
      label={t("diff.goTo")}
      placeholder={t("diff.goTo")}
      query={query()}
      onQuery={setQuery}
      choices={search(choices, query()).slice(0, MOST_LISTED)}
      onClose={props.onClose}
    />
  );
}

export function DiffBar(props: Props) {
  const [choosing, setChoosing] = createSignal(false);
  const anyOpen = () => props.files.some((file) => file.open());
  function toggleAll() {
    const open = !anyOpen();
    batch(() => {
      for (const file of props.files) file.setOpen(open);
    });
  }
  return (
    <div class="diff-bar">
      <Button variant="ghost" title={t("diff.goTo")} aria-haspopup="dialog" onClick={() => setChoosing(true)}>
        {fileCount(props.files.length)}
        <ChevronDown />
      </Button>
      <Show when={choosing()}>
        <FilePicker files={props.files} onGoTo={props.onGoTo} onClose={() => setChoosing(false)} />
      </Show>
      <Counts {...sumLines(props.files.map(({ change }) => change))} />
      <small class="truncate">{props.hint}</small>
      <Button
        icon={anyOpen() ? ChevronsDownUp : ChevronsUpDown}
        label={t(anyOpen() ? "diff.collapse" : "diff.expand")}
        onClick={toggleAll}
      />
      <Show when={props.split !== undefined}>
        <Segmented
          label={t("diff.layout")}
          values={[false, true]}
          value={Boolean(props.split)}
          name={(split) => t(split ? "diff.split" : "diff.unified")}
          onChange={props.onSplit}
        />
      </Show>
    </div>
  );
}
