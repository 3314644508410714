// Writes the licence notices of all that the page bundles: its JavaScript, and the engine's crates.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { Plugin } from "vite";

/** These are bundled apart from the page, into the service worker. */
const UNSEEN_PACKAGES = ["core", "precaching", "routing", "strategies"].map(
  (it) => `workbox-${it}`,
);

export function licences(fileName: string): Plugin {
  return {
    name: "licences",
    generateBundle(_options, bundle) {
      const modules = Object.values(bundle).flatMap((it) =>
        it.type === "chunk" ? it.moduleIds : [],
      );
      const folders = modules.flatMap(
        (id) => /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? [],
      );
      folders.push(...UNSEEN_PACKAGES.map((name) => join("node_modules", name)));
      // The mark tells a browser the encoding, which a static host may not.
      this.emitFile({ type: "asset", fileName, source: `\uFEFF${notices(new Set(folders))}` });
    },
  };
}

function notices(folders: Iterable<string>): string {
  const tool = [
    "--package=astragal-notices",
    "--example=notices",
    "--target-dir=../target/notices",
  ];
  const engine = ["astragal-engine", "wasm32-unknown-unknown"];
  const words = ["run", "--locked", "--quiet", ...tool, "--", ...engine, ...folders];
  return execFileSync("cargo", words, { encoding: "utf8", maxBuffer: 1 << 26 });
}
