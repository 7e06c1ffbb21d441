import { batch } from "solid-js";
import { showPane } from "../../state/panes";
import { addTab } from "../../state/tabs";

/** A workspace has one such tab, with the page of whichever session shows. */
export function openBrowser(workspace: string) {
  const id = `browser-${workspace}`;
  batch(() => {
    addTab({ id, workspace, title: "", kind: "browser" });
    showPane(id);
  });
}
