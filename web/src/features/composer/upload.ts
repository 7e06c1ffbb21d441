import { createSignal } from "solid-js";
import { base64, CHUNK_BYTES } from "../../protocol/base64";
import { onHost } from "../../protocol/connection";
import type { Attachment } from "../../protocol/generated";
import { post } from "../../protocol/http";
import type { Draft, Picked, Uploading } from "../../state/session/draft";

const THUMBNAIL_PIXELS = 112;

/** By attachment id, for the attachments that come back from the hub. Those come without their host's name. */
const thumbnails = new Map<string, string>();
const bare = (id: string) => id.replace(/@.*/, "");

export const thumbnailOf = (id: string) => thumbnails.get(bare(id));

/** Of its middle, unless it is to be `whole`. */
export async function drawThumbnail(file: Blob, whole = false): Promise<string> {
  const image = await createImageBitmap(file);
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = THUMBNAIL_PIXELS;
  const side = (whole ? Math.max : Math.min)(image.width, image.height);
  const [left, top] = [(image.width - side) / 2, (image.height - side) / 2];
  const context = canvas.getContext("2d");
  if (context) context.imageSmoothingQuality = "high";
  context?.drawImage(image, left, top, side, side, 0, 0, THUMBNAIL_PIXELS, THUMBNAIL_PIXELS);
  image.close();
  return canvas.toDataURL("image/webp");
}

/** Hands a file to a host, chunk by chunk. */
export async function sendFile(host: string, file: File, onProgress: (share: number) => void, cancelled = () => false) {
  const send = onHost(host, post);
  let sent: Attachment | undefined;
  let start = 0;
  do {
    const end = start + CHUNK_BYTES;
    const data = await base64(file.slice(start, end));
    sent = await send("attachment.upload", { id: sent?.id, name: file.name, data, more: end < file.size });
    onProgress(Math.min(1, end / file.size));
    start = end;
  } while (start < file.size && !cancelled());
  return sent;
}

/** Uploads a file into a draft. The hub decides whether it is an image, and may refuse it. */
export function upload(file: File, draft: Draft, onRefused: (problem: unknown) => void, about?: () => Promise<Picked>) {
  const [progress, setProgress] = createSignal(0);
  const earlier = draft.uploads().map(({ done }) => done);
  let cancelled = false;
  let giveUp = () => {};
  const unlist = () => draft.setUploads((all) => all.filter((one) => one !== uploading));

  async function run(): Promise<boolean> {
    const element = await about?.();
    const sent = await sendFile(draft.host, file, setProgress, () => cancelled);
    // An image that this browser cannot draw is shown by its name.
    const thumbnail =
      sent.image && !cancelled ? await drawThumbnail(file, !!element).catch(() => undefined) : undefined;
    // Files keep the order that they were given in, which a prompt may refer to.
    await Promise.all(earlier);
    if (cancelled) return false;
    if (thumbnail) thumbnails.set(bare(sent.id), thumbnail);
    draft.attach({ ...sent, thumbnail, element });
    return true;
  }

  const uploading: Uploading = {
    name: file.name,
    progress,
    cancel() {
      cancelled = true;
      giveUp();
    },
    // A cancelled upload ends at once, even if its last request hangs.
    done: new Promise<boolean>((resolve) => {
      giveUp = () => resolve(false);
      run().then(resolve, (problem) => {
        if (!cancelled) onRefused(problem);
        resolve(false);
      });
    }).finally(unlist),
  };
  draft.setUploads((all) => [...all, uploading]);
  return uploading.done;
}
