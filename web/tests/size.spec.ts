import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";

test("the first visit takes at most 2 MB with gzip", () => {
  let bytes = 0;
  for (const entry of readdirSync("dist", { recursive: true, withFileTypes: true })) {
    // That engine is fetched when a die is first checked.
    if (!entry.isFile() || /^whole_engine.*\.wasm$/.test(entry.name)) continue;
    bytes += gzipSync(readFileSync(`${entry.parentPath}/${entry.name}`)).length;
  }
  console.log(`First visit, with gzip: ${(bytes / 1e6).toFixed(2)} MB`);
  expect(bytes).toBeLessThanOrEqual(2_000_000);
});
