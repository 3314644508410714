// The page and the command line give the same JSON. `cargo build` must have been run.

import { expect, type Page, test } from "@playwright/test";
import type { Setting } from "../src/engine/messages";
import { type Command, commands } from "../src/examples/manual";
import { astragal, projectFiles, readProjectFile } from "./command-line";
import { download, open, settled } from "./page";

const VIEWS = new Map([
  ["odds", "odds"],
  ["roll", "roll"],
  ["stats", "simulate"],
]);
const GAMES = new Map(
  projectFiles("games", ".dice").map((name) => [
    name.replace(".dice", ""),
    readProjectFile(`games/${name}`),
  ]),
);

test.use({ reducedMotion: "reduce" });

async function expectSame(page: Page, { name, program, settings, flags }: Command): Promise<void> {
  const link: [string, string][] = [["view", VIEWS.get(name)!]];
  const words = [name, "-", "--format", "json"];
  const both = (field: [string, string], ...flag: string[]): void => {
    link.push(field);
    words.push(...flag);
  };
  for (const setting of settings) both(["set", setting.join("=")], "--set", setting.join("="));
  for (const [flag, value] of flags) {
    if (["--seed", "--tail", "--percentiles", "--closest"].includes(flag))
      both([flag.slice(2), value], flag, value);
    if (flag === "--at-least" || flag === "--at-most") both(["show", flag.slice(2)], flag);
    if (flag === "--summary" || flag === "--ways") both([flag.slice(2), "1"], flag);
    if (flag === "-n" && name === "stats") both(["rolls", value], flag, value);
  }
  if (name === "stats")
    both(
      ["countsOnly", flags.has("--expected") ? "0" : "1"],
      ...(flags.has("--expected") ? ["--expected"] : []),
    );

  await open(page, program, link);
  let wanted;
  try {
    wanted = astragal("debug", words, program);
  } catch (error) {
    // The manual also shows what is refused.
    expect(error).toMatchObject({ status: 2 });
    return settled(page, "failed");
  }
  await settled(page);
  expect(String(await download(page, "JSON")), words.join(" ") + program).toBe(wanted);
}

for (const path of ["README.md", ...projectFiles("docs", ".md").map((name) => `docs/${name}`)]) {
  const examples = commands(readProjectFile(path), GAMES).filter(({ name }) => VIEWS.has(name));
  if (examples.length === 0) continue;
  test(`the examples of ${path}`, async ({ page }) => {
    for (const example of examples)
      await expectSame(page, { ...example, program: example.program || "2d6" });
  });
}

/** The command line of these tests is not built for speed. */
const SMALLER = new Map<string, Setting[]>([
  ["pig-for-two", [["goal", "25"]]],
  ["yahtzee-solitaire", [["boxes", "pool(13)"]]],
]);

for (const [game, program] of GAMES) {
  test(`${game}, solved, rolled and simulated`, async ({ page }) => {
    const flags = new Map([
      ["--seed", "18446744073709551615"],
      ["-n", "20000"],
    ]);
    for (const name of VIEWS.keys()) {
      await expectSame(page, {
        section: "",
        name,
        program,
        settings: SMALLER.get(game) ?? [],
        flags,
      });
    }
  });
}
