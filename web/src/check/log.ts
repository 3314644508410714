// The log that is being checked. What the user says about a log belongs to that log alone.
//
// Files lie over the typed log, which is still there when they are removed.

import { computed, signal } from "@preact/signals";
import * as database from "idb-keyval";
import * as v from "valibot";
import type { Reading } from "../engine/messages";
import { announce } from "../parts/toast";
import { newId, onOtherTab, read, remove, type Schema, write } from "../state/storage";
import { shared } from "../state/text";

const TYPED = "astragal.v2.log";
/** The bytes of the files are under this key in IndexedDB, and their reading is in the storage. */
const FILES = "astragal.v2.files";
/** A longer paste is kept as a file, since it would crowd out the drafts. */
const LONGEST_TYPED = 200_000;
/** The files must fit in the engine's memory, beside what is made of them. */
const MOST_BYTES = 500e6;

const READING: Schema<Reading> = v.object({
  die: v.string(),
  sheet: v.nullable(v.string()),
  separator: v.nullable(v.string()),
  skipRows: v.number(),
  lastRow: v.nullable(v.number()),
  header: v.nullable(v.boolean()),
  columns: v.array(v.string()),
  by: v.array(v.string()),
  faces: v.nullable(v.string()),
  sides: v.nullable(v.string()),
  layout: v.nullable(v.picklist(["rolls", "columns", "tally", "counts", "digits"])),
  pooled: v.boolean(),
  skipInvalid: v.boolean(),
});

export const AS_FOUND: Reading = {
  die: "",
  sheet: null,
  separator: null,
  skipRows: 0,
  lastRow: null,
  header: null,
  columns: [],
  by: [],
  faces: null,
  sides: null,
  layout: null,
  pooled: false,
  skipInvalid: false,
};

interface Typed {
  text: string;
  reading: Reading;
}

interface Files {
  id: string;
  sizes: [name: string, bytes: number][];
  /** One file after another. */
  bytes: Uint8Array;
  reading: Reading;
}

function readTyped(): Typed {
  return (
    read(TYPED, v.object({ text: v.string(), reading: READING })) ?? { text: "", reading: AS_FOUND }
  );
}

export const typed = signal(readTyped());
// There is one typed log, and an old copy of it must not be written back.
onOtherTab(TYPED, () => (typed.value = readTyped()));
export const files = signal<Files | undefined>(undefined);
export const fileProblem = signal<string | undefined>(undefined);

const text = computed(() => typed.value.text);
const typedBytes = computed(() => new TextEncoder().encode(text.value));
export const bytes = computed(() => files.value?.bytes ?? typedBytes.value);
export const reading = computed(() => (files.value ?? typed.value).reading);
export const hasLog = computed(() => files.value !== undefined || text.value.trim() !== "");
/** Changes whenever one log gives way to another. */
export const logNumber = signal(0);

export function saveTyped(log: Typed): boolean {
  typed.value = log;
  return write(TYPED, log);
}

/** Changes how the log on show is read. */
export function choose(changes: Partial<Reading>): void {
  const chosen = { ...reading.value, ...changes };
  if (files.value) {
    files.value = { ...files.value, reading: chosen };
    write(FILES, { id: files.value.id, reading: chosen });
  } else {
    saveTyped({ text: text.value, reading: chosen });
  }
}

/** `replacesAll` says that the whole of the old text was selected. */
export function setText(next: string, replacesAll: boolean): void {
  fileProblem.value = undefined;
  if (next.length > LONGEST_TYPED) return void setFiles([new File([next], "pasted text")]);
  const before = text.value.trim();
  const isAnother =
    before !== "" && (replacesAll || 2 * shared(before, next.trim()) < before.length);
  if (isAnother) logNumber.value++;
  saveTyped({ text: next, reading: isAnother ? AS_FOUND : typed.value.reading });
}

export async function setFiles(chosen: File[]): Promise<void> {
  const all = new Blob(chosen);
  const names = chosen.map(({ name }) => name).join(", ");
  if (all.size > MOST_BYTES) {
    fileProblem.value = `The page reads up to 500 MB, too little for ${names}. The command line has no such limit.`;
    return;
  }
  const buffer = await all.arrayBuffer().catch(() => undefined);
  if (!buffer) {
    fileProblem.value = `${names} could not be read. If it is a folder, choose the files in it.`;
    return;
  }
  // A die that was named before there was any log is meant for this one.
  const die = hasLog.value ? "" : reading.value.die;
  if (!hasLog.value) choose(AS_FOUND);
  const sizes = chosen.map(({ name, size }): [string, number] => [name, size]);
  const stored = { id: newId(), sizes, bytes: new Uint8Array(buffer) };
  show({ ...stored, reading: AS_FOUND });
  choose({ die });
  await database.set(FILES, stored).catch(() => {
    announce("The browser could not keep a copy, so choose the file again after a reload.");
  });
}

export function removeFiles(): void {
  show(undefined);
  remove(FILES);
  database.del(FILES).catch(() => {});
}

function show(next: Files | undefined): void {
  files.value = next;
  fileProblem.value = undefined;
  logNumber.value++;
}

/** Brings back the files of the last visit. */
export async function restoreFiles(): Promise<void> {
  const chosen = read(FILES, v.object({ id: v.string(), reading: READING }));
  if (!chosen) return;
  const before = typed.value;
  const stored = await database.get<Omit<Files, "reading">>(FILES).catch(() => undefined);
  const isUntouched = typed.value === before && !files.value;
  if (stored?.id === chosen.id && isUntouched) show({ ...stored, reading: chosen.reading });
}
