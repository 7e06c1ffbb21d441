import { t } from "../../i18n";
import { useHostCall } from "../../state/hostScope";
import { renewOptions } from "../../state/navigation";
import { createLoad, Loaded } from "../../ui/Loaded";
import { toast } from "../../ui/toast";
import { DraftForm } from "../workspaces/DraftForm";
import { toDraft } from "../workspaces/draft";
import { MemoryList, PathList } from "../workspaces/lists";

/** The memory folders and skill paths that every workspace gets. */
export function Folders() {
  const call = useHostCall();
  const settings = createLoad(() => call("settings.read", {}));

  async function save(changes: Record<string, unknown>) {
    await call("settings.write", changes);
    renewOptions();
    toast(t("workspaces.saved"));
  }

  return (
    <Loaded load={settings}>
      {(known) => (
        <DraftForm saved={toDraft(known())} note={t("settings.folders.note")} save={save}>
          {(editing) => (
            <>
              <MemoryList {...editing} absolute />
              <PathList {...editing} name="skillPaths" absolute />
            </>
          )}
        </DraftForm>
      )}
    </Loaded>
  );
}
