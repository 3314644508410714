// The examples, taken from the cookbook and the bundled games.

import cookbook from "../../../docs/cookbook.md?raw";
import { DEFAULTS, type State } from "../state/link";
import { dieProgram } from "../state/weights";
import { commands } from "./manual";

export interface Example {
  title: string;
  state: Partial<State>;
}

export interface Group {
  heading: string;
  examples: Example[];
}

const GAMES = import.meta.glob<string>("../../../games/*.dice", {
  query: "?raw",
  import: "default",
  eager: true,
});

export const DELTA = forThePage(GAMES["../../../games/delta.dice"] ?? "");

export const FIRST_EXAMPLE: Partial<State> = {
  program: [
    // Folded on a phone, only two lines show.
    "def bonus = 3 # Which hits harder?",
    'output "greatsword": 2d6 + bonus',
    'output "greataxe": d12 + bonus',
    "# Edit it, and the odds follow.",
  ].join("\n"),
};

export const LOADED_DIE: Partial<State> = { view: "die", program: dieProgram(DEFAULTS.weights) };

export const START_HERE: Group = {
  heading: "Start here",
  examples: [
    { title: "A loaded die", state: LOADED_DIE },
    { title: "The Delta game", state: { program: DELTA } },
    { title: "Dice Roll Stats Calculator", state: { view: "simulate", program: "2d6" } },
  ],
};

/** How long the slow games take to solve. They are offered last. */
const WAITS = new Map([
  ["Farkle", "a few seconds"],
  ["Pig for two", "a few seconds"],
  ["Solitaire Yahtzee", "about a minute"],
]);
const SLOW = [...WAITS.keys()];

export const GAMES_TO_PLAY = games()
  .filter(({ state }) => state.view)
  .toSorted((a, b) => SLOW.indexOf(a.title) - SLOW.indexOf(b.title));

/** What to say about the wait, if this is a slow example as it came. */
export function waitFor({ program, settings = [] }: Partial<State>): string | undefined {
  const example = GAMES_TO_PLAY.find(({ state }) => state.program === program);
  const wait = example && settings.length === 0 ? WAITS.get(example.title) : undefined;
  return wait && `Solving this game takes ${wait}, and longer on a phone.`;
}

export const GROUPS: Group[] = [
  { heading: "Cookbook", examples: recipes() },
  {
    heading: "Games",
    examples: games().filter(({ state }) => !state.view && state.program !== DELTA),
  },
  { heading: "Games to play", examples: GAMES_TO_PLAY },
];

/** The first command under each heading of the cookbook. */
function recipes(): Example[] {
  const examples: Example[] = [];
  for (const { section, program, settings, flags } of commands(cookbook, new Map())) {
    if (examples.at(-1)?.title === section) continue;
    const report = {
      ways: flags.has("--ways"),
      percentiles: flags.get("--percentiles") ?? "",
      closest: flags.get("--closest") ?? "",
    };
    examples.push({
      title: section,
      state: { program: `# ${section}\n${program}`, settings, ...report },
    });
  }
  return examples;
}

/** A game's first line is its name, a colon, and its question. */
function games(): Example[] {
  return Object.values(GAMES).map((source) => {
    const title = source.slice("# ".length, source.indexOf(":"));
    const state: Partial<State> = { program: forThePage(source) };
    if (/^ *choose /m.test(source)) state.view = "play";
    return { title, state };
  });
}

/** Without the comments on flags, since the page has controls instead. */
function forThePage(source: string): string {
  return source.replace(/^#.*--set.*\n/gm, "").trimEnd();
}
