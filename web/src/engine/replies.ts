// What the engine answers. The library's `report::data` makes these, with every figure in words.

import type { Layout } from "./requests";

export interface Range {
  from: number;
  to: number;
}

export type Change = { words: string } & (
  | { kind: "budget" | "tail"; value: number }
  | { kind: "simulate" | "solve" | "allRows" | "skipInvalid" | "pooled" }
  | { kind: "set" | "at"; name: string; value: string }
  /** Without a value, the user must supply one. */
  | { kind: "die" | "column" | "by" | "sheet"; value: string | null }
  | { kind: "dialect"; isAnyDice: boolean }
  | { kind: "layout"; value: Layout }
);

export interface Hint {
  purpose: string;
  changes: Change[];
}

export interface Rewrite {
  label: string;
  range: Range;
  replacement: string;
}

export interface Problem {
  message: string;
  help: string[];
  rewrites: Rewrite[];
  hints: Hint[];
  note?: string | null;
  setting?: string | null;
  range?: Range | null;
  /** The fault is in this field, and not in the program. */
  field?: "rolls" | "seed";
  /** The fault is the engine's, so the same request may work another time. */
  isCrash?: boolean;
}

export interface Table {
  kind: "table";
  header: string[];
  rows: string[][];
  leftAligned: number;
  bars: number[];
  isCut: boolean;
}

export interface Measures {
  kind: "measures";
  measures: [name: string, value: string][];
}

export type Block =
  | { kind: "title" | "heading" | "text" | "line"; text: string }
  | { kind: "advice"; text: string; hint: Hint }
  | Measures
  | Table;

export interface Point {
  x: number;
  y: number;
  low?: number;
  text: string;
}

export interface Series {
  label: string;
  mark: "bars" | "line" | "levels" | "intervals";
  points: Point[];
}

export interface Figure {
  title: string;
  xLabel: string;
  yLabel: string;
  isChance: boolean;
  /** A point's `x` counts from the origin, or is a place among the names. */
  scale: { origin: string; span: number } | { names: string[] };
  /** The room that a bar has along the x axis. */
  gap: number;
  series: Series[];
  seriesInAll: number;
}

export interface Results {
  figures: Figure[];
  blocks: Block[];
  notes: string[];
  /** Why some of the options have no effect. */
  ignored: { option: "Cumulative" | "Sort" | "AllRows"; reason: string }[];
  isPreview?: boolean;
  lacksOdds?: boolean;
}

export interface Die {
  value: string;
  faces: string[];
  marks: string[];
}

export interface Throw {
  term: string;
  dice: Die[];
  more: number;
  /** It is a player's choice, and `term` tells it. */
  isChoice?: boolean;
}

export interface Step {
  depth: number;
  throws: Throw[];
  turn?: number;
  state?: string;
}

export interface Play {
  label: string;
  results: { name: string; value: string }[];
  steps: Step[];
  remarks: string[];
}

export interface Rolled {
  plays: Play[];
  playsInAll: number;
  notes: string[];
}

export interface MapAxis {
  name: string;
  cells: number;
  ticks: [cell: number, label: string][];
}

/** The best option over two variables. A strip is some cells of one column. */
export interface OptionMap {
  title: string;
  caption: string;
  x: MapAxis;
  y: MapAxis;
  options: string[];
  strips: { x: number; y: number; height: number; option: number }[];
}

export interface BestPlay {
  blocks: Block[];
  maps: OptionMap[];
  variables: [name: string, example: string][];
  notes: string[];
}

/** A value, with its dice if it is a short pool. */
export interface Shown {
  text: string;
  dice?: string[];
}

export interface Round {
  briefing: string;
  grade: { text: string; isBest: boolean } | null;
  /** What has happened since the last move. */
  steps: Step[];
  /** `null` once the game is over. */
  question: {
    choice: string;
    state: [name: string, value: Shown][];
    options: Shown[];
    optionsInAll: number;
  } | null;
  results: [name: string, value: Shown][];
  summary: string;
}

export type ProgramReply = Results | Rolled | BestPlay | Round;

/** A name that can be set, with its value in the program. */
export interface Default {
  name: string;
  value: string;
}

export interface Interval {
  percent: string;
  fraction: string;
  upper: number;
  upperFraction: string;
}

export interface LoadedDie {
  program: string;
  faces: Interval[];
  rolled: number | null;
}

export interface Verdict {
  title: string;
  verdict: "within" | "off" | "undecided";
  headline: string;
  finding: string;
  warnings: string[];
  figures: Figure[];
  blocks: Block[];
  fitted: string;
}

export interface Checked {
  notes: string[];
  hints: Hint[];
  /** Only for several dice. */
  overview: { headline: string; blocks: Block[]; chart: Spread } | null;
  dice: Verdict[];
  diceInAll: number;
}

/** How far each face of each die is from its due. A place is from 0 to 1. */
export interface Spread {
  caption: string;
  axis: string;
  ticks: { place: number; label: string; isDue: boolean }[];
  rows: {
    name: string;
    verdict: string;
    dots: { place: number; standsOut: boolean; label: string | null }[];
  }[];
}

export interface Progress {
  what: "budget" | "cases" | "plays";
  share: number;
}
