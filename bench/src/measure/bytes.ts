import { receiveAnswer, type Server } from "../contender";
import { type Measurement, sample } from "../sample";

/** 1,000 characters. */
const PASSAGE = "Pi writes a line of forty characters.   ".repeat(25);
/** Slower than Piazza's frames of 16 ms, so that it cannot save bytes by joining deltas. */
const PACE = { chunk: 40, paceMs: 20 };

async function kilobytesFor(server: Server, passages: number): Promise<number> {
  const answer = PASSAGE.repeat(passages);
  await server.home.script([{ steps: [{ text: answer }], ...PACE }]);
  await using session = await server.newSession();
  let bytes = 0;
  session.events.on("data", (size: number) => {
    bytes += size;
  });
  await Promise.all([receiveAnswer(session, answer), session.prompt("Say a lot.")]);
  return bytes / 1000;
}

export const bytes: Measurement = async (contenders, runs) => {
  await using piazza = await contenders.piazza();
  await using peer = await contenders.peer();
  const medians = await sample(runs, { piazza, peer }, async (server) => {
    const short = await kilobytesFor(server, 1);
    const medium = await kilobytesFor(server, 4);
    const long = await kilobytesFor(server, 16);
    // Differences leave out what a run costs at any length. Linear growth gives 1, and quadratic growth 4.
    return { short, medium, long, growth: (long - medium) / 12 / ((medium - short) / 3) };
  });
  return [
    { name: "Bytes sent for an answer of 1,000 characters", unit: "KB", ...medians("short") },
    { name: "Bytes sent for 4,000 characters", unit: "KB", ...medians("medium") },
    { name: "Bytes sent for 16,000 characters", unit: "KB", ...medians("long") },
    {
      name: "Bytes per added character, long ÷ short (1 is linear)",
      unit: "×",
      ...medians("growth"),
      target: { atMost: 1.1 },
    },
  ];
};
