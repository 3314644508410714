// From the page's state to a request for the engine, and from the engine's hints back.

import type { Change, ProgramRequest, Setting, Source } from "../engine/messages";
import type { Work } from "../state/drafts";
import { setLanguage, setSetting } from "../state/edits";
import { importedGist, importsOf } from "../state/imports";
import { change } from "../state/state";

export function sourceOf(work: Work): Source {
  const { program, anyDice, notAnyDice, settings, budget, tail } = work;
  return { program, anyDice, notAnyDice, settings, imports: importsOf(work), budget, tail };
}

/** The fields of the position that are filled in. */
export function positionOf({ at }: Work): Setting[] {
  return at.filter(([, value]) => value.trim() !== "");
}

export function requestOf(state: Work, preview: number | null): ProgramRequest {
  const { show, summary, allRows, ways, percentiles, closest, rolls, seed, compare } = state;
  const source = sourceOf(state);
  const typed = { percentiles, closest };
  const cumulative = show === "exactly" ? null : show;
  if (state.view === "roll") {
    return { job: "roll", source, seed };
  }
  if (state.view === "play") {
    const { game } = state;
    const goesOn = game?.seed === seed && game.imported === importedGist(state);
    return { job: "play", source, seed, moves: goesOn ? game.moves : [] };
  }
  if (state.view === "strategy") {
    const thumb = { simple: state.simple || null, own: state.rules };
    return { job: "strategy", source, at: positionOf(state), thumb, view: { allRows } };
  }
  if (state.view === "simulate") {
    const run = { rolls, seed, compare, expected: !state.countsOnly, preview };
    const sort = state.byTotal ? "value" : null;
    return { job: "simulate", source, run, typed, view: { cumulative, summary, allRows, sort } };
  }
  const sort = state.byChance ? "count" : null;
  return { job: "odds", source, typed, view: { cumulative, summary, allRows, ways, sort } };
}

export function followHint(changes: Change[]): void {
  for (const advised of changes) {
    if (advised.kind === "budget") change({ budget: Math.min(advised.value, 1e6) });
    if (advised.kind === "tail") change({ tail: advised.value });
    if (advised.kind === "simulate") change({ view: "simulate" });
    if (advised.kind === "solve") change({ view: "odds" });
    if (advised.kind === "allRows") change({ allRows: true });
    if (advised.kind === "dialect") setLanguage(advised.value === "AnyDice");
    if (advised.kind === "set") setSetting(advised.value.name, advised.value.value);
  }
}
