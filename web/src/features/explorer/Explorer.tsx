import FilePlus from "lucide-solid/icons/file-plus";
import FileSearch from "lucide-solid/icons/file-search";
import Settings2 from "lucide-solid/icons/settings-2";
import SquareTerminal from "lucide-solid/icons/square-terminal";
import TextSearch from "lucide-solid/icons/text-search";
import { Show } from "solid-js";
import { t } from "../../i18n";
import { perform } from "../../state/actions";
import { showSidebar, sidebarPart } from "../../state/layout";
import { workspace } from "../../state/navigation";
import { openFile } from "../../state/panes";
import { Button } from "../../ui/Button";
import { IndexStatusLine } from "../lookup/IndexStatusLine";
import { SearchPanel } from "../lookup/SearchPanel";
import { create, uploading } from "./operations";
import { Tree } from "./Tree";
import "../../i18n/later";
import "./explorer.css";

/** The sidebar's files, or the search in them. */
export default function Explorer(props: { workspace: string }) {
  const searching = () => sidebarPart() === "search";
  return (
    <div class="explorer">
      <div class="explorer-bar">
        <h2>{t(searching() ? "frame.search" : "frame.files")}</h2>
        <Button
          size="small"
          icon={TextSearch}
          label={t("action.searchFiles")}
          aria-pressed={searching()}
          onClick={() => showSidebar(searching() ? "files" : "search")}
        />
        <Button size="small" icon={FileSearch} label={t("action.goTo")} onClick={() => perform("goTo")} />
        <Button
          size="small"
          icon={FilePlus}
          label={t("explorer.newFile")}
          onClick={() => create({ workspace: props.workspace, path: "." }, "File")}
        />
        <Button size="small" icon={SquareTerminal} label={t("action.terminal")} onClick={() => perform("terminal")} />
        <Button
          size="small"
          icon={Settings2}
          label={t("action.workspaceSettings")}
          onClick={() => perform("workspaceSettings")}
        />
      </div>
      <Show when={searching()}>
        <SearchPanel workspace={props.workspace} onOpen={(path, line) => openFile(props.workspace, path, line)} />
      </Show>
      <Show when={!searching()}>
        <Tree workspace={props.workspace} roots={workspace()?.roots ?? []} />
        <div class="explorer-foot">
          <Show when={uploading()}>
            {(file) => (
              <label class="explorer-upload">
                <small class="truncate">{t("explorer.uploading", { name: file().name })}</small>
                <progress value={file().share} />
              </label>
            )}
          </Show>
          <IndexStatusLine workspace={props.workspace} />
        </div>
      </Show>
    </div>
  );
}
