// Finds the browsers that are installed.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The path in an environment variable, or else the first of these programs on the PATH. */
export function findBrowser(variable: string, names: string[]): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env[variable] ?? paths.find((path) => existsSync(path));
  if (!found)
    throw new Error(`The tests need ${names[0]}: install it, or set ${variable} to its path.`);
  return found;
}
