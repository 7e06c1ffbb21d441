// A model server in this process, which can therefore say when it wrote each token.
import { EventEmitter, once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Home } from "../home";

const PACE_MS = 10;

export type Model = Awaited<ReturnType<typeof startModel>>;
type Answer = { tokens: string[]; step: number; written: number[]; events: EventEmitter };

const event = (choice: object, usage?: object) => `data: ${JSON.stringify({ choices: [choice], usage })}\n\n`;

/** Takes the place of the home's scripted model. */
export async function startModel(home: Home) {
  const answers: Answer[] = [];
  const server = createServer({ noDelay: true }, async (request, response) => {
    await once(request.resume(), "end");
    const answer = answers.shift();
    if (!answer) return void response.writeHead(400).end("No answer is scripted.");
    const { tokens, step, written, events } = answer;
    response.writeHead(200, { "Content-Type": "text/event-stream" }).flushHeaders();
    events.emit("begun");
    const began = performance.now();
    for (let beat = 1; written.length < tokens.length; beat++) {
      await sleep(Math.max(0, began + beat * PACE_MS - performance.now()));
      const part = tokens.slice(written.length, written.length + step);
      written.push(...part.map(() => performance.now()));
      response.write(event({ index: 0, delta: { content: part.join("") } }));
    }
    const usage = { prompt_tokens: 100, completion_tokens: tokens.length };
    response.end(`${event({ index: 0, delta: {}, finish_reason: "stop" }, usage)}data: [DONE]\n\n`);
    events.emit("end");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  const file = join(home.home, ".pi/agent/models.json");
  const { port } = server.address() as AddressInfo;
  writeFileSync(file, readFileSync(file, "utf8").replaceAll(home.model, `http://127.0.0.1:${port}`));
  return {
    /** The next answer is written `step` tokens at a time, 100 times a second. It emits `begun` and `end`. */
    script(tokens: string[], step: number): Answer {
      const answer = { tokens, step, written: [], events: new EventEmitter() };
      answers.push(answer);
      return answer;
    },
    async [Symbol.asyncDispose]() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
