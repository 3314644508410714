// Writes the licence notices of all that the page bundles: its JavaScript, and the engine's crates.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Plugin } from "vite";

const WASM = "wasm32-unknown-unknown";
const NOTICE_FILE = /^(licen[cs]e|copying|copyright|notice|unlicense)/i;
/** These are bundled apart from the page, into the service worker. */
const UNSEEN_PACKAGES = ["core", "precaching", "routing", "strategies"].map(
  (it) => `workbox-${it}`,
);

interface Package {
  name: string;
  version: string;
  license: string | null;
  folder: string;
}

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
      const packages = [...[...new Set(folders)].map(nodePackage), ...crates()];
      this.emitFile({ type: "asset", fileName, source: notices(packages) });
    },
  };
}

function nodePackage(folder: string): Package {
  return { ...(JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as Package), folder };
}

/** Those that are linked into the engine, Astragal among them. */
function crates(): Package[] {
  const cargo = (...words: string[]): string =>
    execFileSync("cargo", [...words, "--locked"], { encoding: "utf8", maxBuffer: 1 << 26 });
  const tree = ["tree", "--package=astragal-engine", `--target=${WASM}`, "--prefix=none"];
  const lines = cargo(...tree, "--edges=normal,no-proc-macro").split("\n");
  const linked = new Set(lines.slice(1).map((line) => line.split(" ", 2).join(" ")));
  const metadata = cargo("metadata", "--format-version=1", `--filter-platform=${WASM}`);
  const { packages } = JSON.parse(metadata) as {
    packages: (Package & { manifest_path: string })[];
  };
  return packages
    .filter(({ name, version }) => linked.has(`${name} v${version}`))
    .map((it) => ({ ...it, folder: dirname(it.manifest_path) }));
}

/** Each text stands once, under all the packages that have it. */
function notices(packages: Package[]): string {
  const owners = new Map<string, { text: string; names: string[] }>();
  for (const { name, version, license, folder } of packages) {
    const files = readdirSync(folder, { withFileTypes: true }).filter(
      (it) => it.isFile() && NOTICE_FILE.test(it.name),
    );
    const texts = files.map((it) => readFileSync(join(folder, it.name), "utf8").trim());
    if (texts.length === 0 && !license) throw new Error(`${name} states no licence`);
    for (const text of texts.length > 0
      ? texts
      : ["These name their licence, but ship no text of it."]) {
      const key = text.replace(/\s+/g, "");
      if (!owners.has(key)) owners.set(key, { text, names: [] });
      owners.get(key)!.names.push(`${name} ${version} (${license})`);
    }
  }
  const rule = "=".repeat(72);
  const parts = [...owners.values()].map(
    ({ text, names }) => `${rule}\n${names.join("\n")}\n${rule}\n\n${text}`,
  );
  const head =
    "This page is built from the software below, and from Rust's standard library\n" +
    "(Copyright The Rust Project Contributors; MIT OR Apache-2.0).";
  // The mark tells a browser the encoding, which a static host may not.
  return `\uFEFF${[head, ...parts].join("\n\n")}\n`;
}
