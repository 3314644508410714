// The built command, to compare the page with.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../../", import.meta.url));

export function readProjectFile(path: string): string {
  return readFileSync(ROOT + path, "utf8");
}

export function projectFiles(folder: string, ending: string): string[] {
  return readdirSync(ROOT + folder).filter((name) => name.endsWith(ending));
}

/** Runs the binary of a Cargo profile, with the program on its standard input. */
export function astragal(profile: "debug" | "release", words: string[], program: string): string {
  const binary = `${ROOT}target/${profile}/astragal`;
  return execFileSync(binary, words, {
    input: program,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 1 << 30,
  });
}
