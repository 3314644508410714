import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const PORT = 4179;
/** The page must work from any folder of a host. */
const FOLDER = "/some/folder/";

function chromium(): string {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"));
  const found = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error("The tests need Chromium: install it, or set CHROMIUM to its path.");
  return found;
}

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
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: chromium(), args: ["--disable-gpu", "--disable-quic"] },
  },
  webServer: {
    command: `npx vite preview --host 127.0.0.1 --port ${PORT} --strictPort --base ${FOLDER}`,
    port: PORT,
  },
});
