import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import { guide } from "./plugins/guide.ts";
import { licences } from "./plugins/licences.ts";

export default defineConfig({
  // Every address is relative, so that the page works from any folder.
  base: "./",
  plugins: [
    guide(),
    licences("licences.txt"),
    VitePWA({
      injectRegister: "script-defer",
      manifest: false,
      workbox: {
        globPatterns: ["**/*.{html,js,css,svg,wasm}"],
        // The page fetches and keeps it when a die is first checked.
        globIgnores: ["**/whole_engine*.wasm"],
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
