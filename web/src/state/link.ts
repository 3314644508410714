// All that a link holds, and its form in the fragment of an address. Drafts are stored in it too.
//
// Version 1 must open for good. Fields may be added; none may change its name, meaning or default.

import type { Setting, Show } from "../engine/messages";
import { dieProgram, isWeight, MOST_SIDES } from "./weights";

export const VIEWS = ["odds", "roll", "simulate", "strategy", "play", "die", "check"] as const;
export type ViewName = (typeof VIEWS)[number];
const SHOWS: readonly Show[] = ["exactly", "at-least", "at-most"];

export type Import = [name: string, text: string];

export interface State {
  view: ViewName;
  program: string;
  /** The program is in AnyDice's language. */
  anyDice: boolean;
  /** The user has said that it is not. Until then, a program with two meanings gets a question. */
  notAnyDice: boolean;
  /** What came with a link for its program to import. It wins over drafts of those names. */
  copies: Import[];
  settings: Setting[];
  /** In the best play, the values that a position must have. An empty one stands for any. */
  at: Setting[];
  /** How many simple rules to find. With 0, only a long table gets any. */
  simple: number;
  /** The user's own rule for each choice that has one. */
  rules: Setting[];
  show: Show;
  summary: boolean;
  allRows: boolean;
  /** In the odds, give chances over their least common denominator. */
  ways: boolean;
  /** As typed, like `closest`. Empty for none. */
  percentiles: string;
  /** Of a sweep, show only the cases nearest to this. */
  closest: string;
  /** In the odds, put the likeliest first. */
  byChance: boolean;
  /** In a simulation, put the lowest total first. */
  byTotal: boolean;
  budget: number;
  tail: number;
  /** Empty until something is rolled. */
  seed: string;
  rolls: string;
  compare: boolean;
  /** In a simulation, leave out the exact odds. */
  countsOnly: boolean;
  /** The die that is being loaded, which is also the program, except in some older links. */
  weights: string[];
  /** In a check, tap the rolls instead of giving a log. */
  taps: boolean;
  tolerance: number;
}

export const DEFAULTS: State = {
  view: "odds",
  program: "",
  anyDice: false,
  notAnyDice: false,
  copies: [],
  settings: [],
  at: [],
  simple: 0,
  rules: [],
  show: "exactly",
  summary: false,
  allRows: false,
  ways: false,
  percentiles: "",
  closest: "",
  byChance: false,
  byTotal: false,
  budget: 1,
  tail: 1e-12,
  seed: "",
  rolls: "1000",
  compare: false,
  countsOnly: false,
  weights: ["1", "2", "0.5", "1", "1.5", "2"],
  taps: false,
  tolerance: 0.1,
};

export const MOST_SIMPLE = 30;

const VERSION = 1;
const FLAGS = [
  "anyDice",
  "notAnyDice",
  "summary",
  "allRows",
  "ways",
  "byChance",
  "byTotal",
  "compare",
  "countsOnly",
  "taps",
] as const;
const VALUES = [
  "show",
  "budget",
  "tail",
  "seed",
  "rolls",
  "weights",
  "tolerance",
  "percentiles",
  "closest",
  "simple",
] as const;

export class BrokenLink extends Error {}

export function toLink(state: State): string {
  const fields = new URLSearchParams({ v: String(VERSION), view: state.view });
  for (const [name, value] of state.settings) {
    fields.append("set", `${name}=${value}`);
  }
  for (const [name, value] of state.at) {
    fields.append("at", `${name}=${value}`);
  }
  for (const [choice, rule] of state.rules) {
    fields.append("rule", `${choice}=${rule}`);
  }
  for (const name of VALUES) {
    if (String(state[name]) !== String(DEFAULTS[name])) fields.set(name, String(state[name]));
  }
  for (const name of FLAGS) {
    if (state[name]) fields.set(name, "1");
  }
  // A name is the last part of a path, so it has no slash.
  for (const [name, text] of state.copies) {
    fields.append("import", `${name}/${text}`);
  }
  // The program comes last, after its length, so that a link that was cut anywhere is noticed.
  fields.set("length", String(state.program.length));
  fields.set("program", state.program);
  return fields.toString();
}

/** Throws a `BrokenLink`, whose message says what is wrong. */
export function fromLink(link: string): State {
  const fields = new URLSearchParams(link);
  const version = Number(fields.get("v"));
  if (version > VERSION) {
    throw new BrokenLink("it was made by a newer version of Astragal");
  }
  if (version !== VERSION) {
    throw new BrokenLink("it is not a link that Astragal made");
  }
  const [program] = programAndRest(fields);
  if (
    !fields.has("program") ||
    program.length < Number(fields.get("length")) ||
    !isWellEncoded(link)
  ) {
    throw new BrokenLink("it was cut short or changed on the way");
  }

  const text = (name: (typeof VALUES)[number] | "view"): string =>
    fields.get(name) ?? String(DEFAULTS[name]);
  const state: State = {
    ...DEFAULTS,
    view: oneOf(VIEWS, text("view")),
    program,
    copies: fields.getAll("import").map((text) => named(text, text.indexOf("/"))),
    settings: fields.getAll("set").map((text) => named(text, text.indexOf("="))),
    // A name may be a reading such as `count(p >= 5)`.
    at: fields.getAll("at").map((text) => named(text, text.lastIndexOf("="))),
    simple: Math.floor(numberWithin(0, MOST_SIMPLE, text("simple"))),
    rules: fields.getAll("rule").map((text) => named(text, text.indexOf("="))),
    show: oneOf(SHOWS, text("show")),
    budget: numberWithin(1e-9, 1e6, text("budget")),
    tail: numberWithin(1e-300, 1, text("tail")),
    seed: text("seed"),
    rolls: text("rolls"),
    percentiles: text("percentiles"),
    closest: text("closest"),
    tolerance: numberWithin(1e-6, 1, text("tolerance")),
    weights: weights(text("weights")),
  };
  for (const name of FLAGS) {
    state[name] = fields.get(name) === "1";
  }
  const hasOwnProgram = program !== "" && program !== dieProgram(DEFAULTS.weights);
  if (state.view === "die" && !hasOwnProgram) state.program = dieProgram(state.weights);
  return state;
}

/** The program, and whatever was added after its stated length, such as a sentence's full stop. */
export function programAndRest(fields: URLSearchParams): [program: string, rest: string] {
  const text = (fields.get("program") ?? "").replace(/\r\n?/g, "\n");
  const length = fields.has("length") ? numberWithin(0, Infinity, fields.get("length")!) : Infinity;
  return [text.slice(0, length), text.slice(length)];
}

function isWellEncoded(link: string): boolean {
  try {
    decodeURIComponent(link);
    return true;
  } catch {
    return false;
  }
}

function invalid(text: string): BrokenLink {
  return new BrokenLink(`“${text.slice(0, 40)}” has no meaning in it`);
}

function oneOf<T extends string>(choices: readonly T[], text: string): T {
  const choice = choices.find((choice) => choice === text);
  if (choice === undefined) throw invalid(text);
  return choice;
}

function numberWithin(least: number, most: number, text: string): number {
  const number = Number(text);
  if (!(number >= least && number <= most)) throw invalid(text);
  return number;
}

function named(text: string, sign: number): Setting {
  if (sign < 1) throw invalid(text);
  return [text.slice(0, sign), text.slice(sign + 1)];
}

function weights(text: string): string[] {
  const items = text.split(",");
  if (items.length > MOST_SIDES || !items.every(isWeight)) throw invalid(text);
  return items;
}
