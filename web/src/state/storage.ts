// What the browser keeps between visits. Each key has a version, and version 1 must open for good.
//
// Every change reads the store afresh, so that two tabs do not undo each other's work.

import { signal } from "@preact/signals";

const DRAFTS = "astragal.v1.drafts";
const TALLIES = "astragal.v1.tallies";
const TYPED_LOG = "astragal.v1.log";
/** A longer log was pasted from somewhere, and would crowd out the drafts. */
const LONGEST_TYPED_LOG = 200_000;
const MOST_DRAFTS = 100;

export interface Draft {
  id: string;
  /** The state, as in a link. */
  link: string;
}

export interface Tallies {
  /** The die that is being tapped. */
  die: string;
  /** For each die, its faces in the order in which they fell. */
  rolls: [die: string, faces: string[]][];
}

/** The newest first. */
export const drafts = signal(readDrafts());
export const tallies = signal(readTallies());
/** The browser refused to store something. */
export const cannotSave = signal(false);

window.addEventListener("storage", () => {
  drafts.value = readDrafts();
  // Another tab may be tapping another die.
  tallies.value = { ...readTallies(), die: tallies.value.die };
});

export function saveDraft(draft: Draft): void {
  drafts.value = write(DRAFTS, [draft, ...draftsWithout(draft.id)].slice(0, MOST_DRAFTS));
}

export function deleteDraft(id: string): void {
  drafts.value = write(DRAFTS, draftsWithout(id));
}

export function storedDraft(id: string): Draft | undefined {
  return latestDrafts().find((draft) => draft.id === id);
}

function draftsWithout(id: string): Draft[] {
  return latestDrafts().filter((draft) => draft.id !== id);
}

function latestDrafts(): Draft[] {
  return cannotSave.peek() ? drafts.peek() : readDrafts();
}

export function changeTallies(change: (tallies: Tallies) => Tallies): void {
  const own = tallies.peek();
  const latest = cannotSave.peek() ? own : { ...readTallies(), die: own.die };
  tallies.value = write(TALLIES, change(latest));
}

export function saveTypedLog(text: string): void {
  write(TYPED_LOG, text.length <= LONGEST_TYPED_LOG ? text : "");
}

export function readTypedLog(): string {
  const stored = read(TYPED_LOG);
  return typeof stored === "string" ? stored : "";
}

function readDrafts(): Draft[] {
  const stored = read(DRAFTS);
  const isDraft = (item: Partial<Draft> | null): boolean =>
    typeof item?.id === "string" && typeof item.link === "string";
  return Array.isArray(stored) ? (stored.filter(isDraft) as Draft[]) : [];
}

function readTallies(): Tallies {
  const stored = read(TALLIES) as Partial<Tallies> | null;
  const isTally = (item: unknown): boolean => Array.isArray(item) && Array.isArray(item[1]);
  return {
    die: typeof stored?.die === "string" ? stored.die : "d6",
    rolls: Array.isArray(stored?.rolls) ? stored.rolls.filter(isTally) : [],
  };
}

function read(key: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

function write<T>(key: string, value: T): T {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    cannotSave.value = true;
  }
  return value;
}
