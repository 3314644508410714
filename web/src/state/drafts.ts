// A piece of work is a document: a program with its settings, seed, history and game.
// A draft is one that the user has written, and it is kept until they delete it.

import { computed } from "@preact/signals";
import * as v from "valibot";
import { DEFAULTS, fromLink, type State, toLink } from "./link";
import { newId, Shelf } from "./storage";

const LONGEST_TITLE = 60;

const PAST_ROLL = v.object({
  /** `null` once the program has changed, so that the seed no longer gives this roll. */
  seed: v.nullable(v.string()),
  results: v.array(v.tuple([v.string(), v.string()])),
});
export type PastRoll = v.InferOutput<typeof PAST_ROLL>;

export const STORED = v.object({
  id: v.string(),
  /** Empty for work that goes by its first line. */
  name: v.string(),
  /** When its program or its settings last changed, in milliseconds since 1970. */
  changed: v.pipe(v.number(), v.minValue(0), v.maxValue(8e15)),
  link: v.string(),
  keepsSeed: v.boolean(),
  /** The dice on show came from typing, and not from a throw. */
  isTyped: v.optional(v.boolean(), false),
  /** The newest first. */
  history: v.array(PAST_ROLL),
  /** The engine plays a game again from its seed after each move. */
  game: v.nullable(
    v.object({
      seed: v.string(),
      moves: v.array(v.number()),
      /** What its imports said. Under other rules, the moves would mean something else. */
      imported: v.optional(v.string(), ""),
    }),
  ),
});
export type Stored = v.InferOutput<typeof STORED>;
export type Work = State & Omit<Stored, "link">;

export const drafts = new Shelf("astragal.v2.draft.", STORED);
export const newestDrafts = computed(() =>
  drafts.items.value.toSorted((a, b) => b.changed - a.changed),
);

export function newWork(state: Partial<State>): Work {
  const fresh = { id: newId(), name: "", changed: Date.now(), keepsSeed: false, isTyped: false };
  return { ...DEFAULTS, ...state, ...fresh, history: [], game: null };
}

export function toStored(work: Work): Stored {
  const { id, name, changed, keepsSeed, isTyped, history, game } = work;
  return { id, name, changed, keepsSeed, isTyped, history, game, link: toLink(work) };
}

export function fromStored({ link, ...own }: Stored): Work {
  try {
    return { ...fromLink(link), ...own };
  } catch {
    // Whatever else is damaged, the text is what took work.
    return { ...DEFAULTS, program: new URLSearchParams(link).get("program") ?? "", ...own };
  }
}

export function titleOf({ name, program }: Work): string {
  const firstLine = /\S.*/.exec(program)?.[0].replace(/^#\s*/, "");
  return name || firstLine?.slice(0, LONGEST_TITLE) || "Untitled";
}
