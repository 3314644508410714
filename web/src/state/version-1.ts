// Moves what version 1 stored into today's formats. An old key goes only once its content is safe.

import * as v from "valibot";
import { AS_FOUND, saveTyped } from "../check/log";
import { noteTapping, selectTally, tallies } from "../check/tallies";
import { drafts, fromStored, newWork, type Stored, toStored } from "./drafts";
import { DEFAULTS } from "./link";
import { read, remove, write } from "./storage";
import { usedBy } from "./text";
import { dieProgram, weightsIn } from "./weights";

const DRAFTS = "astragal.v1.drafts";
const TALLIES = "astragal.v1.tallies";
const TYPED_LOG = "astragal.v1.log";

export function migrate(): void {
  migrateDrafts();
  migrateTallies();
  const text = read(TYPED_LOG, v.string());
  if (text !== undefined && saveTyped({ text, reading: AS_FOUND })) remove(TYPED_LOG);
}

/** One at a time, so that a store that is nearly full never has to hold them all twice. */
function migrateDrafts(): void {
  const draft = v.object({ id: v.string(), link: v.string() });
  let left = (read(DRAFTS, v.array(v.unknown())) ?? []).filter((item) => v.is(draft, item));
  let changed = 0;
  // They were in the order of their last change, and an id starts with the time of the first.
  for (const old of left.toReversed()) {
    changed = Math.max(changed + 2, parseInt(old.id) || 0);
    const stored = split({ ...toStored(newWork({})), ...old, changed });
    const areSafe = stored.map((it) => drafts.put(drafts.get(it.id) ?? it)).every(Boolean);
    if (!areSafe) continue;
    left = left.filter((other) => other !== old);
    write(DRAFTS, left);
  }
  if (left.length === 0) remove(DRAFTS);
}

/** In version 1, each draft held the loaded die beside its program. That is now a draft too. */
function split(draft: Stored): Stored[] {
  const work = fromStored(draft);
  const { weights, view, program, changed } = work;
  const own = weightsIn(program) ?? DEFAULTS.weights;
  const showsOtherDie = view === "die" && !(weightsIn(program) && String(own) === String(weights));
  // Its settings passed from each program to the next, used or not.
  const settings = usedBy(program, work.settings);
  const all = [toStored({ ...work, settings, weights: own, view: showsOtherDie ? "odds" : view })];
  if (String(weights) !== String(own) && String(weights) !== String(DEFAULTS.weights)) {
    const die = newWork({ view: "die", weights, program: dieProgram(weights) });
    // The drafts that held the same die give one between them.
    all.push(toStored({ ...die, id: `0-${die.program}`, changed: changed - 1 }));
  }
  return all;
}

/** Version 1 had one tally for each kind of die. */
function migrateTallies(): void {
  const rolls = v.array(v.tuple([v.string(), v.array(v.string())]));
  const old = read(TALLIES, v.object({ die: v.string(), rolls }));
  if (!old) return;
  let areSafe = true;
  for (const [die, faces] of old.rolls) {
    const id = `0-${die}`;
    if (!tallies.put(tallies.get(id) ?? { id, name: die, die, rolls: faces })) areSafe = false;
    if (die === old.die.trim()) selectTally(id);
  }
  noteTapping(old.rolls.length > 0);
  if (areSafe) remove(TALLIES);
}
