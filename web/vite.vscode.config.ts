// Builds the page of the VS Code extension.
import { defineConfig, type Plugin } from "vite";
import solid from "vite-plugin-solid";
import app, { onlyWoff2, ownIcon } from "./vite.config.ts";

/** A webview's files have another origin than its page, so a worker and what it imports can only come from blobs. */
const inlineWorkers = (): Plugin => ({
  name: "inline-workers",
  enforce: "pre",
  transform: {
    filter: { id: /\/src\/.*\.ts$/, code: /new Worker\(|\.js\?url"/ },
    handler: (code) =>
      code
        .replace(
          /^([\s\S]*)new Worker\(new URL\("(.+)", import\.meta\.url\), .*\)/,
          'import Inline from "$2?worker&inline";$1new Inline()',
        )
        .replace(
          /import (\w+) from "(.+\.js)\?url"/,
          'import $1Text from "$2?raw"; const $1 = URL.createObjectURL(new Blob([$1Text], { type: "text/javascript" }))',
        ),
  },
});

export default defineConfig({
  base: "./",
  publicDir: false,
  plugins: [inlineWorkers(), solid(), onlyWoff2, ownIcon],
  worker: { format: "es", plugins: () => [inlineWorkers()] },
  build: {
    ...app.build,
    outDir: "../editors/vscode/dist/page",
    chunkSizeWarningLimit: Infinity,
    manifest: "manifest.json",
    rolldownOptions: { ...app.build?.rolldownOptions, input: "src/vscode/main.tsx" },
  },
});
