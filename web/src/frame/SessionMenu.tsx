import ArrowUpToLine from "lucide-solid/icons/arrow-up-to-line";
import ChartGantt from "lucide-solid/icons/chart-gantt";
import Coins from "lucide-solid/icons/coins";
import Copy from "lucide-solid/icons/copy";
import Download from "lucide-solid/icons/download";
import GitBranch from "lucide-solid/icons/git-branch";
import Globe from "lucide-solid/icons/globe";
import TextSearch from "lucide-solid/icons/text-search";
import type { Component } from "solid-js";
import { manageEntries } from "../features/history/menus";
import { t } from "../i18n";
import { type Action, type ActionName, actions } from "../state/actions";
import { chat } from "../state/navigation";
import { closeOverlay, closing } from "../state/overlay";
import { keyLabel } from "../ui/keys";
import { type Entry, Menu } from "../ui/Menu";
import { cramped } from "../ui/media";

function entry(name: ActionName, icon: Component): Entry {
  const { keys, run }: Action = actions[name];
  return { label: t(`action.${name}`), icon, aside: keys && keyLabel(keys), pick: closing(run) };
}

/** For the session that shows. On a phone or tablet it also holds what the tab strip has no room for. */
export function SessionMenu(props: { anchor: Element }) {
  const view = chat()?.session()?.view;
  return (
    <Menu
      label={view?.title || t("frame.untitled")}
      anchor={props.anchor}
      onClose={closeOverlay}
      entries={[
        cramped() && entry("first", ArrowUpToLine),
        cramped() && entry("find", TextSearch),
        cramped() && entry("tree", GitBranch),
        entry("browser", Globe),
        entry("timeline", ChartGantt),
        entry("limit", Coins),
        entry("clone", Copy),
        entry("export", Download),
        ...(view && !view.deleted ? manageEntries({ ...view, ...view.marks }, true) : []),
      ]}
    />
  );
}
