import { batch, createSignal } from "solid-js";
import { host, type Shown } from "../host";
import { hostOf } from "../protocol/hosts";
import { basePath } from "../ui/stored";
import { showPane } from "./panes";
import { addTab } from "./tabs";

const KEY = `piazza${basePath}changes`;
/** By workspace, the diff that its Changes tab shows. Each window has its own. */
const [allShown, setAllShown] = createSignal<Record<string, Shown | undefined>>(
  JSON.parse(sessionStorage.getItem(KEY) ?? "{}"),
);

export const shownIn = (workspace: string) => allShown()[workspace];

export function setShown(workspace: string, show?: Shown) {
  sessionStorage.setItem(KEY, JSON.stringify(setAllShown((all) => ({ ...all, [workspace]: show }))));
}

export function openChanges(workspace: string, show?: Shown) {
  if (host && !hostOf(workspace)) return host.openChanges(workspace, show);
  const id = `changes-${workspace}`;
  batch(() => {
    if (show) setShown(workspace, { ...show });
    addTab({ id, workspace, title: "", kind: "changes" });
    showPane(id);
  });
}
