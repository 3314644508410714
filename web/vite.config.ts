import { readFileSync } from "node:fs";
import { Marked } from "marked";
import { defineConfig, type Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";

const AS_HTML = "?html";

/** Lets the page import a page of the manual as HTML. */
function manualAsHtml(): Plugin {
  const marked = new Marked({
    renderer: {
      // The address holds the program, and the other pages of the manual are not here.
      link({ tokens }) {
        return this.parser.parseInline(tokens);
      },
      heading({ tokens, depth }) {
        return `<h${depth + 1}>${this.parser.parseInline(tokens)}</h${depth + 1}>`;
      },
    },
  });
  return {
    name: "manual-as-html",
    enforce: "pre",
    load(id) {
      if (!id.endsWith(AS_HTML)) return null;
      const markdown = readFileSync(id.slice(0, -AS_HTML.length), "utf8");
      // Whatever scrolls sideways must be in reach of the keyboard.
      const html = marked
        .parse(markdown, { async: false })
        .replace(/<(pre|table)>/g, '<$1 tabindex="0">');
      return `export default ${JSON.stringify(html)};`;
    },
  };
}

export default defineConfig({
  // Every address is relative, so that the page works from any folder.
  base: "./",
  plugins: [
    manualAsHtml(),
    VitePWA({
      injectRegister: "script-defer",
      manifest: false,
      workbox: {
        globPatterns: ["**/*.{html,js,css,svg,wasm}"],
        maximumFileSizeToCacheInBytes: 16 << 20,
        navigateFallback: null,
        ignoreURLParametersMatching: [/.*/],
        clientsClaim: true,
      },
    }),
  ],
  worker: { format: "es" },
  build: { chunkSizeWarningLimit: 1000 },
  server: { fs: { allow: [".."] } },
});
