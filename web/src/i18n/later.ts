// The words that the first screen does without. Each view that is downloaded on first use and needs them imports this.
import azure from "../features/azure/words";
import branches from "../features/branches/words";
import browser from "../features/browser/words";
import changes from "../features/changes/words";
import checks from "../features/checks/words";
import comments from "../features/comments/words";
import diff from "../features/diff/words";
import editor from "../features/editor/words";
import explorer from "../features/explorer/words";
import extensionUi from "../features/extension-ui/words";
import helper from "../features/helper/words";
import hosts from "../features/hosts/words";
import inbox from "../features/inbox/words";
import lookup from "../features/lookup/words";
import mcp from "../features/mcp/words";
import palette from "../features/palette/words";
import providers from "../features/providers/words";
import resources from "../features/resources/words";
import rewind from "../features/rewind/words";
import schedules from "../features/schedules/words";
import tasks from "../features/tasks/words";
import terminal from "../features/terminal/words";
import usage from "../features/usage/words";
import visuals from "../features/visuals/words";
import workspaces from "../features/workspaces/words";
import worktrees from "../features/worktrees/words";
import { learn } from ".";

const later = {
  ...azure,
  ...branches,
  ...browser,
  ...changes,
  ...checks,
  ...comments,
  ...diff,
  ...editor,
  ...explorer,
  ...extensionUi,
  ...helper,
  ...hosts,
  ...inbox,
  ...lookup,
  ...mcp,
  ...palette,
  ...providers,
  ...resources,
  ...rewind,
  ...schedules,
  ...tasks,
  ...terminal,
  ...usage,
  ...visuals,
  ...workspaces,
  ...worktrees,
};

export type LaterKey = keyof typeof later;

learn(later);
