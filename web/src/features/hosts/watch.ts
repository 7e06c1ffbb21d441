import { createEffect, createMemo, on } from "solid-js";
import { hostOf } from "../../protocol/hosts";
import { findHost, shownHost } from "../../state/hosts";
import { hub } from "../../state/hub";
import { leaveWorkspace, releaseHost, workspaceId } from "../../state/navigation";
import { dropTab, tabs } from "../../state/tabs";
import { homeOf, loadWorkspaces } from "../../state/workspaces";

async function forget(name: string) {
  releaseHost(name);
  for (const { id, workspace } of tabs()) if (hostOf(workspace) === name) dropTab(id);
  await loadWorkspaces();
  if (shownHost() === name) leaveWorkspace(homeOf(workspaceId()));
}

export function watchHosts() {
  // A cluster workspace cannot go to sleep while one of its sessions is followed.
  createEffect(
    on(createMemo(shownHost), (_, left) => left && findHost(left)?.reach.type === "cluster" && releaseHost(left)),
  );
  createEffect(
    on(
      () => hub.hosts.map(({ name }) => name),
      (names, before = []) => {
        // The frame reports a list that cannot be read.
        for (const name of before) if (!names.includes(name)) forget(name).catch(() => {});
      },
    ),
  );
}
