import FolderPlus from "lucide-solid/icons/folder-plus";
import ListFilter from "lucide-solid/icons/list-filter";
import X from "lucide-solid/icons/x";
import { Show } from "solid-js";
import { t } from "../../i18n";
import { perform } from "../../state/actions";
import { hub } from "../../state/hub";
import { openLoaded } from "../../state/overlay";
import { createSessionList } from "../../state/sessionList";
import { Button } from "../../ui/Button";
import { Groups, rowsOf } from "./Groups";
import { ListEnd, SessionRows } from "./SessionRows";
import { setView, type View, view } from "./view";
import "./history.css";

function Filtered(props: { filter: Exclude<View, "all"> }) {
  const { filter } = props;
  const list = createSessionList(() => ({ filter }));
  const count = () => list.page()?.total ?? 0;
  return (
    <>
      <SessionRows label={t(`history.view.${filter}`)} sessions={rowsOf(list)} mixed trashed={filter === "trashed"} />
      <ListEnd list={list} empty={t(`history.none.${filter}`)} />
      <Show when={filter === "trashed" && count() > 0}>
        <Button
          class="history-empty"
          onClick={() => openLoaded(import("./dialogs"), (views) => <views.EmptyTrash count={count()} />)}
        >
          {t("history.empty")}
        </Button>
      </Show>
    </>
  );
}

/** The sidebar's list of sessions. */
export default function History() {
  const filter = () => {
    const shown = view();
    return shown !== "all" && shown;
  };
  return (
    <div class="history">
      <div class="history-bar">
        <h2>{t(`history.view.${view()}`)}</h2>
        <Button
          size="small"
          icon={filter() ? X : FolderPlus}
          label={t(filter() ? "action.showAll" : "history.add")}
          onClick={() => (filter() ? setView("all") : perform("folder"))}
        />
        <Button
          size="small"
          icon={ListFilter}
          label={t("history.filter")}
          aria-haspopup="menu"
          data-active={filter() || undefined}
          onClick={({ currentTarget }) =>
            openLoaded(import("./menus"), (views) => <views.ViewMenu anchor={currentTarget} />)
          }
        />
      </div>
      <div class="history-list">
        <Show when={filter()} keyed fallback={<Groups />}>
          {(filter) => <Filtered filter={filter} />}
        </Show>
      </div>
      <Show when={hub.indexing}>
        {(progress) => (
          <label class="history-indexing">
            <small>
              {t("history.indexing", {
                done: progress().done,
                total: progress().total,
              })}
            </small>
            <progress value={progress().done} max={progress().total || 1} />
          </label>
        )}
      </Show>
    </div>
  );
}
