// All the drafts and tallies as one file. Loading one only ever adds to what is here.

import * as v from "valibot";
import { tallies, type Tally, TALLY } from "../check/tallies";
import { saveFile } from "../parts/save-file";
import { announce } from "../parts/toast";
import { drafts, fromStored, type Stored, STORED } from "./drafts";
import { newId, parse, type Shelf } from "./storage";

const MARK = "astragal saved work";
const VERSION = 2;
/** Several times what a browser stores for a page. */
const MOST_BYTES = 50e6;

const HEAD = v.object({ format: v.literal(MARK), version: v.number() });
const BACKUP = v.object({ drafts: v.array(STORED), tallies: v.array(TALLY) });

export function saveAll(): void {
  const all = {
    format: MARK,
    version: VERSION,
    drafts: drafts.items.value,
    tallies: tallies.items.value,
  };
  const file = new Blob([JSON.stringify(all, null, 1)], { type: "application/json" });
  saveFile(file, `astragal-${new Date().toISOString().slice(0, 10)}.json`);
}

export async function loadAll(file: File): Promise<void> {
  const text = file.size > MOST_BYTES ? "" : await file.text().catch(() => "");
  const [head, backup] = [parse(text, HEAD), parse(text, BACKUP)];
  if (head && head.version > VERSION) {
    announce(`${file.name} is from a newer Astragal. Close this page’s tabs, and open it again.`);
  } else if (head && backup) {
    const added = [
      counted(merge(drafts, backup.drafts, draftContent), "draft", "drafts"),
      counted(merge(tallies, backup.tallies, tallyContent), "tally", "tallies"),
    ];
    announce(`Added ${added.join(" and ")}. Whatever was here already is unchanged.`);
  } else {
    announce(`Nothing was loaded: ${file.name} is damaged, or is not from “Save all to a file”.`);
  }
}

/** How many items were new. One that differs from its namesake is kept beside it. */
function merge<T extends { id: string }>(
  shelf: Shelf<T>,
  items: T[],
  content: (item: T) => unknown[],
): number {
  const key = (item: T): string => JSON.stringify(content(item));
  const known = new Set(shelf.items.value.map(key));
  const fresh = items.filter((item) => !known.has(key(item)));
  for (const item of fresh) shelf.put(shelf.get(item.id) ? { ...item, id: newId() } : item);
  return fresh.length;
}

/** What the user made. Another view, seed or throw of it is still the same draft. */
function draftContent(draft: Stored): unknown[] {
  const { name, program, anyDice, copies, settings, game } = fromStored(draft);
  return [name, program, anyDice, copies, settings, game?.seed, game?.moves];
}

function tallyContent({ name, die, rolls }: Tally): unknown[] {
  return [name, die, rolls];
}

function counted(count: number, one: string, many: string): string {
  return `${count} ${count === 1 ? one : many}`;
}
