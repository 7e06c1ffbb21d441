import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";
import solid from "vite-plugin-solid";
import { defineConfig, type Plugin } from "vitest/config";
import { offline } from "./src/worker/plugin.ts";

/** Writes a .gz and a .br beside each text file, so that the server never compresses. */
const precompress: Plugin = {
  name: "precompress",
  async writeBundle({ dir = "" }) {
    const names = (await readdir(dir, { recursive: true })).filter((name) => /\.(html|js|css|svg|json)$/.test(name));
    await Promise.all(
      names.map(async (name) => {
        const path = join(dir, name);
        const bytes = await readFile(path);
        await writeFile(`${path}.gz`, await promisify(gzip)(bytes, { level: 9 }));
        // The best quality is twenty times slower, and saves a tenth. No file this large is part of the first screen.
        const params = { [constants.BROTLI_PARAM_QUALITY]: bytes.length > 200_000 ? 9 : 11 };
        await writeFile(`${path}.br`, await promisify(brotliCompress)(bytes, { params }));
      }),
    );
  },
};

/** KaTeX names each font in three formats, and all would end up in the binary. */
export const onlyWoff2: Plugin = {
  name: "only-woff2",
  enforce: "pre",
  transform: {
    filter: { id: /katex\.min\.css$/ },
    handler: (css) => css.replace(/,url\([^)]+\) format\("(woff|truetype)"\)/g, ""),
  },
};

/** Lucide's icons bring only their shapes. */
export const ownIcon: Plugin = {
  name: "own-icon",
  enforce: "pre",
  resolveId: {
    filter: { id: /^\.\.\/Icon$/ },
    handler: (_, importer) =>
      importer?.includes("/lucide-solid/") ? join(import.meta.dirname, "src/ui/Icon.tsx") : null,
  },
};

/** Chromium then compiles the first screens' functions on another thread. A banner would not be the first line. */
const compileEarly: Plugin = {
  name: "compile-early",
  generateBundle: {
    order: "post",
    handler(_, bundle) {
      for (const file of Object.values(bundle)) {
        if (file.type === "chunk" && (file.isEntry || file.name === "chat"))
          file.code = `//# allFunctionsCalledOnLoad\n${file.code}`;
      }
    },
  },
};

export default defineConfig({
  base: "./",
  plugins: [solid(), onlyWoff2, ownIcon, compileEarly, offline, precompress],
  build: {
    // The first versions with light-dark().
    target: ["chrome123", "firefox120", "safari17.5"],
    emptyOutDir: true,
    // The content security policy takes no data: fonts.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    // The largest chunks are grammars, which load on first use.
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      checks: { bundlerTimings: false },
      output: {
        // A request costs the browser more than a small file's code does. Left alone, the chat would be forty files.
        codeSplitting: {
          groups: [
            { name: "index", tags: ["$initial"], priority: 1 },
            { name: "chat", test: /\/(Conversation|History|Offer)\.tsx$/ },
          ],
        },
      },
    },
  },
  server: {
    proxy: {
      // The hub compares Origin with Host, so the browser's Host must reach it.
      "/api": { target: `http://127.0.0.1:${process.env.PIAZZA_PORT ?? 3141}`, ws: true, changeOrigin: false },
    },
  },
  test: { include: ["src/**/*.test.ts"], environment: "node" },
});
