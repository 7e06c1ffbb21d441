import type { Attached, Message, Picked } from "../../state/session/draft";

const GUESS = " (a guess from a text search)";

function describe({ url, domPath, text, source }: Picked, image?: number): string {
  const lines = [
    `Picked element on ${url}`,
    `- DOM path: ${domPath}`,
    text && `- Text: ${JSON.stringify(text)}`,
    source && `- Source: ${source.path}:${source.line}${source.by === "search" ? GUESS : ""}`,
    image && `- Picture: attached image ${image}`,
  ];
  return lines.filter(Boolean).join("\n");
}

export function spellOut({ text, attachments }: Message, hasVision: boolean): Message {
  const kept = attachments.filter(({ element }) => hasVision || !element);
  const images = kept.filter(({ image }) => image);
  const about = (one: Attached) => one.element && describe(one.element, images.indexOf(one) + 1);
  return {
    text: [text, ...attachments.map(about)].filter(Boolean).join("\n\n"),
    attachments: kept.map((one) => ({ ...one, element: undefined })),
  };
}

const DESCRIBED =
  /^Picked element on (.+)\n- DOM path: (.+)(?:\n- Text: ("(?:[^"\\\n]|\\.)*"))?(?:\n- Source: (.+):(\d+)( \(a guess from a text search\))?)?(?:\n- Picture: attached image \d+)?$/;

function read(paragraph: string, workspace: string): Picked | undefined {
  const [, url, domPath, text = '""', path, line, guess] = DESCRIBED.exec(paragraph) ?? [];
  if (!url || !domPath) return;
  const source = path ? ({ path, line: Number(line), by: guess ? "search" : "attribute" } as const) : null;
  const label = domPath.split(" > ").at(-1) ?? "";
  try {
    return { key: paragraph, label, url, workspace, domPath, text: JSON.parse(text), source };
  } catch {
    // The user has typed it, or changed it.
  }
}

/** Takes the elements that `spellOut` has put at the end of a text off again. */
export function findPicked(sent: string, workspace: string) {
  const paragraphs = sent.split("\n\n");
  const elements: Picked[] = [];
  for (const paragraph of paragraphs.toReversed()) {
    const element = read(paragraph, workspace);
    if (!element) break;
    elements.unshift(element);
  }
  return { text: paragraphs.slice(0, paragraphs.length - elements.length).join("\n\n"), elements };
}
