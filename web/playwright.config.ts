import { defineConfig } from "@playwright/test";
import { findBrowser } from "./tests/browsers";

const PORT = 4179;
/** The page must work from any folder of a host. */
const FOLDER = "/some/folder/";
/** A release tries its own copy. */
const PAGE = process.env.PAGE ?? "dist";

export default defineConfig({
  projects: [
    { name: "tests", testDir: "tests" },
    { name: "benches", testDir: "benches" },
  ],
  fullyParallel: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    baseURL: `http://127.0.0.1:${PORT}${FOLDER}`,
    // Filling the offline cache takes a while, and only one test needs it.
    serviceWorkers: "block",
    actionTimeout: 30_000,
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: {
      executablePath: findBrowser("CHROMIUM", ["chromium"]),
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
  webServer: {
    command: `npx vite preview --host 127.0.0.1 --port ${PORT} --strictPort --base ${FOLDER} --outDir "${PAGE}"`,
    port: PORT,
  },
});
