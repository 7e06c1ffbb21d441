// The tabs of every kind that the workspace shows.
import { call } from "../protocol/connection";
import { sessionId, showSession, workspaceId } from "./navigation";
import { dropPane, paneActive, paneId, showPane, split } from "./panes";
import { addTab, moveTab, stripOf, type Tab } from "./tabs";

/** The file or terminal that shows. */
export const pane = () => stripOf(workspaceId()).find(({ id }) => id === paneId());
export const chatCovered = () => Boolean(pane()) && !split();
export const inPane = () => chatCovered() || (Boolean(pane()) && paneActive());

export const currentTab = () => (inPane() ? paneId() : sessionId());

const showTab = ({ id, kind }: Tab) => (kind ? showPane : showSession)(id);

function place() {
  const open = stripOf(workspaceId());
  return { open, index: open.findIndex(({ id }) => id === currentTab()) };
}

export function stepTab(step: 1 | -1) {
  const { open, index } = place();
  const next = open.at((index + step) % open.length);
  if (next) showTab(next);
}

export function shiftTab(step: 1 | -1) {
  const { open, index } = place();
  moveTab(open[index]?.id, open[index + step]?.id);
}

export function reopenTab(tab: Tab) {
  addTab(tab);
  showTab(tab);
}

export async function newTerminal(workspace: string) {
  const terminal = await call("terminal.open", { workspace, columns: 80, rows: 24 });
  addTab({ ...terminal, kind: "terminal" });
  showPane(terminal.id);
}

/** Every terminal has a tab, whichever device opened it, so that no shell is out of reach. */
export async function matchTerminals(workspace: string) {
  const known = stripOf(workspace).filter(({ kind }) => kind === "terminal");
  const { terminals } = await call("terminal.list", { workspace });
  // The one that shows stays, and says what became of it.
  for (const { id } of known) if (id !== paneId() && !terminals.some((one) => one.id === id)) dropPane(id);
  for (const terminal of terminals) addTab({ ...terminal, kind: "terminal" });
}
