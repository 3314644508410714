// What the engine can be asked. `web/engine/src/request.rs` has the same shapes.

export type Setting = [name: string, value: string];
export type Show = "exactly" | "at-least" | "at-most";
export type Layout = "rolls" | "columns" | "tally";
export type Export = "json" | "csv" | "markdown" | "svg";

export interface Source {
  program: string;
  anyDice: boolean;
  notAnyDice: boolean;
  settings: Setting[];
  budget: number;
  tail: number;
}

export interface View {
  show: Show;
  summary: boolean;
  allRows: boolean;
  sort: "count" | "value" | null;
}

export interface Run {
  rolls: string;
  seed: string;
  compare: boolean;
  expected: boolean;
  /** Play only a first part, which grows with this number. */
  preview: number | null;
}

export interface Check {
  /** The faces that were tapped, in place of a log. */
  taps: string[] | null;
  /** Empty for a die that is to be guessed. */
  die: string;
  tolerance: number;
  /** Empty for the first sheet with rolls. */
  sheet: string;
  columns: string[];
  by: string[];
  layout: Layout | null;
  pooled: boolean;
  skipInvalid: boolean;
  /** Give the details of every die. */
  all: boolean;
}

export type ProgramRequest =
  | { job: "odds"; source: Source; view: View }
  | { job: "simulate"; source: Source; run: Run; view: View }
  | { job: "roll"; source: Source; seed: string }
  | { job: "strategy"; source: Source; at: Setting[]; view: View }
  | { job: "play"; source: Source; seed: string; moves: number[] };

export type CheckRequest = { job: "check"; check: Check };

export type Request =
  | ProgramRequest
  | CheckRequest
  | ((ProgramRequest | CheckRequest) & { export: Export })
  | { job: "outline"; source: Source }
  | { job: "die"; weights: number[]; z: number | null }
  | { job: "faces"; die: string };
