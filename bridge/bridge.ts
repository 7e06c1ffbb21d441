// Runs inside Pi. It forwards, and the hub decides.

import { getSupportedThinkingLevels, streamSimple } from "@earendil-works/pi-ai/compat";
import type {
  BashOperations,
  ExtensionAPI,
  ExtensionContext,
  ToolInfo,
  ToolResultEventResult,
} from "@earendil-works/pi-coding-agent";
import { undoFailedAppends } from "./appends.ts";
import { artifactTool } from "./artifact.ts";
import { browserTools } from "./browser.ts";
import { type Channel, openChannel } from "./channel.ts";
import { offerImages } from "./images/offer.ts";
import { mendRequests } from "./requests.ts";
import { services } from "./service.ts";
import { prepareStart, refuseBroken, registerServers, type Setup, switchOff } from "./setup.ts";
import { takeOverUi } from "./takeover.ts";
import { guardedTools } from "./tools.ts";
import { registerOwnCommand } from "./tree.ts";
import { ownTools } from "./workspace.ts";

/** What the hub wants of the next model request. */
type Briefing = { hide: string[]; instructions: string; news: string | null; masks: boolean };

const HIDDEN_TOOLS = "piazza.hidden-tools";

// Pi runs this again at every switch and reload, and may evaluate the module again.
export default function bridge(pi: ExtensionAPI) {
  const shared = globalThis as { piazza?: Channel };
  if (!shared.piazza) prepareStart();
  shared.piazza ??= openChannel();
  const channel = shared.piazza;
  /** The tools whose work the hub does, and those that we have taken from the model. */
  const replaced = new Set<string>();
  let hidden: string[] = [];
  let masks = false;
  let usersShell: BashOperations | undefined;

  const isBuiltIn = ({ name, sourceInfo }: ToolInfo) => replaced.has(name) || sourceInfo.path.startsWith("builtin:");
  const describe = (name: string, all = pi.getAllTools()) => {
    const tool = all.find((tool) => tool.name === name);
    return { name, builtIn: tool !== undefined && isBuiltIn(tool), hints: tool?.annotations };
  };
  const offered = () => {
    const all = pi.getAllTools();
    return [...new Set([...pi.getActiveTools(), ...hidden])].map((name) => describe(name, all));
  };
  const brief = async (startsRun: boolean) => {
    const tools = offered();
    const briefing = await channel.ask<Briefing>("brief", { tools, startsRun });
    if (`${briefing.hide}` !== `${hidden}` || pi.getActiveTools().some((name) => hidden.includes(name))) {
      // Pi restores a session's tools from its file, so the next process has to know which to give back.
      pi.appendEntry(HIDDEN_TOOLS, briefing.hide);
      pi.setActiveTools(tools.map(({ name }) => name).filter((name) => !briefing.hide.includes(name)));
    }
    ({ hide: hidden, masks } = briefing);
    if (briefing.news) pi.sendMessage({ customType: "Workspace", content: briefing.news, display: true });
    return briefing.instructions;
  };

  // The hub ties this process to one file, and would not see what went into another.
  let isTied = false;
  const stay = (_event: unknown, ctx: ExtensionContext) => {
    if (isTied) ctx.ui.notify("An extension tried to leave this session, which only works in pi itself.", "warning");
    return { cancel: isTied };
  };
  pi.on("session_before_switch", stay);
  pi.on("session_before_fork", stay);

  pi.on("session_start", (event, ctx) => {
    isTied = event.reason !== "startup";
    if (!isTied) {
      dismissDialogs(ctx);
      takeOverUi(channel);
      undoFailedAppends();
      loadProvider(ctx);
      refuseBroken();
    }
    hidden = hiddenOnBranch(ctx);
    channel.methods = {
      models: () =>
        ctx.modelRegistry.getAvailable().map((model) => ({
          provider: model.provider,
          id: model.id,
          name: model.name,
          contextWindow: model.contextWindow,
          images: model.input.includes("image"),
          levels: getSupportedThinkingLevels(model),
        })),
      tools: offered,
      service: services(pi, ctx, channel),
      continue: ({ nudge }: { nudge: string | null }) =>
        pi.sendMessage({ customType: "piazza", content: nudge ?? [], display: false }, { triggerTurn: true }),
      label: ({ entry, label }: { entry: string; label: string }) => pi.setLabel(entry, label || undefined),
      failure: () => channel.failure,
      setUp: ({ off, servers }: Setup) => {
        switchOff(off);
        channel.servers = servers;
      },
    };
  });
  registerOwnCommand(pi, channel);
  registerServers(pi, channel.servers);
  mendRequests(pi);

  // Pi takes its tools from the branch that it has moved to.
  pi.on("session_tree", (_event, ctx) => {
    hidden = hiddenOnBranch(ctx);
  });

  // This follows every extension's session_start, so the user's own tools are known by now, and stay.
  pi.on("resources_discover", (_event, ctx) => {
    const [active, all] = [pi.getActiveTools(), pi.getAllTools()];
    const guarded = guardedTools(channel, ctx);
    for (const tool of guarded.tools.filter(({ name }) => describe(name, all).builtIn)) {
      pi.registerTool(tool);
      replaced.add(tool.name);
    }
    const own = [...ownTools(channel), artifactTool, ...browserTools(channel), ...offerImages(pi, ctx, channel)];
    const added = own.filter(({ name }) => !all.some((tool) => tool.name === name));
    for (const tool of added) {
      pi.registerTool(tool);
      replaced.add(tool.name);
    }
    usersShell = replaced.has("bash") ? guarded.usersShell : undefined;
    pi.setActiveTools([...active, ...added.map(({ name }) => name)]);
  });

  pi.on("user_bash", () => usersShell && { operations: usersShell });

  pi.on("before_agent_start", async ({ systemPromptOptions }) => {
    const instructions = await brief(true);
    if (instructions) systemPromptOptions.sections.piazza = instructions;
  });

  // Without the hub's yes the call is blocked, so the gate fails closed.
  pi.on("tool_call", ({ toolCallId: call, toolName, input }, { signal }) =>
    channel.ask("gate", { call, tool: describe(toolName), input: JSON.stringify(input) }, { signal }).then(
      () => undefined,
      (error: Error) => ({ block: true, reason: error.message }),
    ),
  );

  pi.on("tool_result", ({ content, details, structuredContent }) => {
    if (!masks) return;
    const value = JSON.stringify({ content, details, structuredContent });
    return channel.ask<ToolResultEventResult | null>("mask", { value }).then((masked) => masked ?? undefined);
  });

  // Pi looks for steering right after this, so the hub can keep messages editable until now.
  pi.on("turn_end", async ({ message, toolResults }, ctx) => {
    if (message.role !== "assistant" || message.stopReason === "error" || ctx.signal?.aborted) return;
    if (await channel.ask<boolean>("turn", { unfinished: toolResults.length > 0 })) await brief(false);
    else ctx.abort();
  });
}

function hiddenOnBranch({ sessionManager }: ExtensionContext): string[] {
  const last = sessionManager.getBranch().findLast((it) => it.type === "custom" && it.customType === HIDDEN_TOOLS);
  return last?.type === "custom" && Array.isArray(last.data) ? last.data : [];
}

/** Pi reads no answers while it starts, so a dialog would hang it. The switch to a real session asks again. */
function dismissDialogs({ ui }: ExtensionContext) {
  ui.select = ui.input = ui.editor = async () => undefined;
  ui.confirm = async () => false;
}

/** Pi loads a provider's code at the first request. This one ends before it is sent, and has nowhere to go. */
function loadProvider({ model }: ExtensionContext) {
  // Other providers look for credentials on the network before they build a request.
  if (!model || !/^(anthropic|openai|azure)-/.test(model.api)) return;
  const onPayload = () => Promise.reject(new Error("unsent"));
  streamSimple({ ...model, baseUrl: "http://127.0.0.1:0" }, { messages: [] }, { apiKey: "none", onPayload });
}
