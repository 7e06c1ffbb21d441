// An editor's side of `piazza acp`, made of the official client.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { piazza, type Rig } from "./rig";

/** A permission request that is neither answered nor withdrawn. */
type Question = acp.RequestPermissionRequest & { choose(name: string): void };

export async function openEditor(rig: Rig, clientCapabilities: acp.ClientCapabilities = {}) {
  const child = spawn(piazza, ["acp"], { env: rig.env, stdio: ["pipe", "pipe", "inherit"] });
  const updates: acp.SessionUpdate[] = [];
  const questions: Question[] = [];
  const connection = acp
    .client({ name: "test" })
    .onNotification("session/update", ({ params }) => void updates.push(params.update))
    .onRequest("elicitation/create", ({ params }) => ({ action: "accept", content: { text: `For ${params.message}` } }))
    .onRequest("session/request_permission", async ({ params, signal }) => {
      const outcome = await new Promise<acp.RequestPermissionOutcome>((resolve) => {
        signal.addEventListener("abort", () => resolve({ outcome: "cancelled" }));
        const optionId = (name: string) => params.options.find((it) => it.name.startsWith(name))?.optionId ?? "";
        questions.push({ ...params, choose: (name) => resolve({ outcome: "selected", optionId: optionId(name) }) });
      });
      questions.splice(
        questions.findIndex((it) => it.toolCall === params.toolCall),
        1,
      );
      return { outcome };
    })
    .connect(acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream));
  const { agent } = connection;
  const introduction = await agent.request("initialize", { protocolVersion: acp.PROTOCOL_VERSION, clientCapabilities });

  /** The messages and calls as an editor would have drawn them. */
  function rows() {
    const all = new Map<unknown, { kind: string; text: string; call?: Partial<acp.ToolCallUpdate> }>();
    for (const update of updates) {
      if ("toolCallId" in update) {
        const call = { ...all.get(update.toolCallId)?.call, ...update };
        all.set(update.toolCallId, { kind: "tool", text: `${call.title} ${call.status}`, call });
      } else if ("content" in update && update.content && "text" in update.content) {
        const id = ("messageId" in update && update.messageId) || update;
        const kind = update.sessionUpdate.replace(/(_message)?_chunk|^agent_(?=thought)/g, "");
        all.set(id, { kind, text: (all.get(id)?.text ?? "") + update.content.text });
      }
    }
    return [...all.values()];
  }

  return {
    agent,
    introduction,
    updates,
    questions,
    rows,
    /** Such as `user: Hello`, `thought: Hm`, `tool: bash ls completed` and `agent: Done`. */
    transcript: () => rows().map(({ kind, text }) => `${kind}: ${text}`),
    prompt: (sessionId: string, text: string) =>
      agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] }),
    /** Returns the exit status. */
    async close() {
      child.stdin.end();
      return child.exitCode ?? (await once(child, "exit"))[0];
    },
  };
}
