// Finds what a program imports: the copies that came with its link, or else the user's drafts.

import { computed } from "@preact/signals";
import { fromStored, newestDrafts, titleOf, type Work } from "./drafts";
import type { Import, State } from "./link";
import { gist, withoutComments } from "./text";

type Importer = Pick<State, "program" | "anyDice" | "copies">;

/** The drafts that each name may mean, the one changed last first. */
const draftsByName = computed(() => {
  const byName = new Map<string, Work[]>();
  for (const draft of newestDrafts.value.map(fromStored)) {
    const name = titleOf(draft)
      .trim()
      .replace(/(\.dice)+$/, "");
    byName.set(name, [...(byName.get(name) ?? []), draft]);
  }
  return byName;
});

export function draftsNamed(name: string): Work[] {
  return draftsByName.value.get(name) ?? [];
}

/** All that it imports, directly or not. The engine reports what is missing, and circles. */
export function importsOf({ program, anyDice, copies }: Importer): Import[] {
  const copied = new Map(copies);
  const found: Import[] = [];
  // A set's walk takes in what is added on the way, and each name only once.
  const names = new Set(anyDice ? [] : namesIn(program));
  for (const name of names) {
    const text = copied.get(name) ?? draftsNamed(name)[0]?.program;
    if (text === undefined) continue;
    found.push([name, text]);
    for (const next of namesIn(text)) names.add(next);
  }
  return found;
}

/** The program after all that it imports, to search for names in. */
export function wholeText(work: Importer): string {
  return [...importsOf(work).map(([, text]) => text), work.program].join("\n");
}

/** The work as someone without the user's drafts needs it. */
export function withCopies<T extends Importer>(work: T): T {
  return { ...work, copies: importsOf(work) };
}

/** Drafts are in no folders, so `rules/lib.dice` is `lib`. */
export function namesIn(program: string): string[] {
  const paths = withoutComments(program).matchAll(/\bimport\s*"([^"\n]*)"/gi);
  return [...paths].map(([, path = ""]) => path.replace(/.*\//, "").replace(/(\.dice)+$/, ""));
}

/** What all that it imports says, to tell whether that has changed. */
export function importedGist(work: Importer): string {
  return importsOf(work)
    .map(([, text]) => gist(text))
    .join("\n");
}
