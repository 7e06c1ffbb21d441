import { base64 } from "../../protocol/base64";
import { call } from "../../protocol/connection";
import type { FileChange, Side } from "../../protocol/generated";
import { readDownload } from "../../protocol/transfer";

const LARGEST_BYTES = 20_000_000;
const types = new Map([
  ...["png", "jpeg", "gif", "webp", "avif", "bmp"].map((name) => [name, `image/${name}`] as const),
  ["jpg", "image/jpeg"],
  ["ico", "image/x-icon"],
  ["svg", "image/svg+xml"],
]);

const typeOf = (path: string) => types.get(path.slice(path.lastIndexOf(".") + 1).toLowerCase());

export const isImage = ({ path, before, after }: FileChange) =>
  Boolean(typeOf(path)) && before?.mode !== "link" && after?.mode !== "link";

/** A data address, since an SVG at one of Piazza's origin could be opened as a page. Undefined if it is too large. */
export async function fetchImage(workspace: string, path: string, side: Side): Promise<string | undefined> {
  const download = await call("diff.download", { workspace, path, side });
  if (download.size > LARGEST_BYTES) return undefined;
  return `data:${typeOf(path)};base64,${await base64(await readDownload(download))}`;
}
