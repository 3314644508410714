// The dice that are being tapped, each with its rolls.

import { computed, signal } from "@preact/signals";
import * as v from "valibot";
import { announceDeletion } from "../parts/toast";
import { newId, read, Shelf, write } from "../state/storage";

export const TALLY = v.object({
  id: v.string(),
  name: v.string(),
  die: v.string(),
  /** The faces, in the order in which they fell. */
  rolls: v.array(v.string()),
});
export type Tally = v.InferOutput<typeof TALLY>;

const SELECTED = "astragal.v2.selected-tally";
const WAS_TAPPING = "astragal.v2.tapping";
/** It stands in until the first tap. */
const FIRST: Tally = { id: newId(), name: "d6", die: "d6", rolls: [] };

export const tallies = new Shelf("astragal.v2.tally.", TALLY);
const selectedId = signal(read(SELECTED, v.string()));

/** The oldest first, and never none. */
export const allTallies = computed(() => {
  const stored = tallies.items.value.toSorted((a, b) => a.id.localeCompare(b.id));
  return stored.length > 0 ? stored : [FIRST];
});
export const tally = computed(
  () => allTallies.value.find(({ id }) => id === selectedId.value) ?? allTallies.value.at(-1)!,
);

/** Whether rolls were last given by tapping, and not as a log. */
export function wasTapping(): boolean {
  return read(WAS_TAPPING, v.boolean()) ?? false;
}

export function noteTapping(isTapping: boolean): void {
  write(WAS_TAPPING, isTapping);
}

export function selectTally(id: string): void {
  selectedId.value = id;
  write(SELECTED, id);
}

export function addTally(name: string, die: string): void {
  const id = newId();
  tallies.put({ id, name: unusedName(name || die), die, rolls: [] });
  selectTally(id);
}

function unusedName(wanted: string): string {
  const names = new Set(tallies.items.value.map(({ name }) => name));
  let name = wanted;
  for (let number = 2; names.has(name); number++) name = `${wanted} no. ${number}`;
  return name;
}

/** Another tab may have tapped meanwhile. */
function latest(): Tally {
  return tallies.get(tally.value.id) ?? tally.value;
}

export function renameTally(name: string): void {
  if (name !== tally.value.name) tallies.put({ ...latest(), name: unusedName(name) });
}

export function tap(face: string): void {
  const before = latest();
  tallies.put({ ...before, rolls: [...before.rolls, face] });
}

export function undoTap(): void {
  const before = latest();
  if (before.rolls.length > 0) tallies.put({ ...before, rolls: before.rolls.slice(0, -1) });
}

export function deleteTally(): void {
  const deleted = latest();
  tallies.remove(deleted.id);
  // The first die may come back empty under the same id, and be tapped.
  FIRST.id = newId();
  announceDeletion("dice", deleted.name, () => {
    tallies.put(deleted);
    selectTally(deleted.id);
  });
}
