import { saveFile } from "../ui/download";
import { base64, CHUNK_BYTES, decodeBase64 } from "./base64";
import { call } from "./connection";
import type { Chunk, Download } from "./generated";
import { post } from "./http";

export const fetchFile = (workspace: string, path: string) =>
  call("file.download", { workspace, path }).then(readDownload);

export async function readDownload({ id, name, mimeType }: Download): Promise<File> {
  const parts: Blob[] = [];
  for (let offset: number | null = 0; offset !== null; ) {
    const chunk: Chunk = await post("download.read", { id, offset });
    parts.push(new Blob([decodeBase64(chunk.data)]));
    offset = chunk.next;
  }
  return new File(parts, name, { type: mimeType });
}

export async function downloadFile(workspace: string, path: string) {
  const file = await fetchFile(workspace, path);
  saveFile(file, file.name);
}

export async function uploadFile(workspace: string, path: string, file: File, onProgress: (share: number) => void) {
  let id: string | undefined;
  let start = 0;
  do {
    onProgress(start / (file.size || 1));
    const end = start + CHUNK_BYTES;
    const data = await base64(file.slice(start, end));
    ({ id } = await post("file.upload", { workspace, path, data, id, more: end < file.size }));
    start = end;
  } while (start < file.size);
}
