import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type Plugin, type Rolldown, transformWithOxc } from "vite";

/** A view that needs a larger file than this, such as the editor, is kept only once it has been used. */
const HEAVY_BYTES = 250_000;
const PUBLIC = ["early.js", "favicon.svg"];

/** The files that the frame and its lighter views need. */
function frameFiles(bundle: Rolldown.OutputBundle): string[] {
  const chunks = Object.values(bundle).filter((file) => file.type === "chunk");
  // A language is kept once it has been chosen.
  const views = chunks.filter(({ moduleIds }) =>
    moduleIds.some((id) => !/node_modules|i18n\/packs/.test(id) && id[0] !== "\0"),
  );
  const needed = views.flatMap((view) => {
    const all = new Set([view]);
    for (const { imports } of all) for (const chunk of chunks) if (imports.includes(chunk.fileName)) all.add(chunk);
    return [...all].some(({ code, isEntry }) => !isEntry && code.length > HEAVY_BYTES) ? [] : [...all];
  });
  const code = needed.flatMap(({ fileName, viteMetadata }) => [fileName, ...(viteMetadata?.importedCss ?? [])]);
  const fonts = Object.keys(bundle).filter((name) => name.includes("-latin-wght-"));
  return [...new Set([...PUBLIC, ...code, ...fonts])];
}

/** Gives the build a version, which is a hash of it, and writes the service worker with the list of its files. */
export const offline: Plugin = {
  name: "offline",
  apply: "build",
  enforce: "post",
  async generateBundle(_, bundle) {
    const page = bundle["index.html"];
    if (page?.type !== "asset") throw new Error("The build has no index.html");
    const hash = createHash("sha256").update(page.source).update(Object.keys(bundle).sort().join());
    for (const name of PUBLIC) hash.update(await readFile(join(import.meta.dirname, "../../public", name)));
    const version = hash.digest("hex").slice(0, 16);
    page.source = String(page.source).replace("</head>", `  <meta name="version" content="${version}">\n  </head>`);

    const path = join(import.meta.dirname, "sw.ts");
    const { code } = await transformWithOxc(await readFile(path, "utf8"), path);
    // A classic script, since not every browser takes a module as a service worker.
    const script = code.replace(/^export \{\};$/m, "");
    const source = `const BUILD = ${JSON.stringify({ version, files: frameFiles(bundle) })};\n${script}`;
    this.emitFile({ type: "asset", fileName: "sw.js", source });
  },
};
