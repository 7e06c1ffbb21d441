import type { Attached, Message, Picked } from "../../state/session/draft";

function describe({ url, domPath, text, source }: Picked, image?: number): string {
  const lines = [
    `Picked element on ${url}`,
    `- DOM path: ${domPath}`,
    text && `- Text: ${JSON.stringify(text)}`,
    source && `- Source: ${source.path}:${source.line}${source.by === "search" ? " (a guess from a text search)" : ""}`,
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
