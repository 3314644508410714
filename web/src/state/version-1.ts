// Moves what version 1 stored into today's formats. An old key goes only once its content is safe.

import * as v from "valibot";
import { AS_FOUND, saveTyped } from "../check/log";
import { noteTapping, selectTally, tallies } from "../check/tallies";
import { read, remove } from "./storage";

const TALLIES = "astragal.v1.tallies";
const TYPED_LOG = "astragal.v1.log";

export function migrate(): void {
  migrateTallies();
  const text = read(TYPED_LOG, v.string());
  if (text !== undefined && saveTyped({ text, reading: AS_FOUND })) remove(TYPED_LOG);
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
