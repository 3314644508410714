// The log that is being checked, and how to read it. It stays out of the address.

import { signal } from "@preact/signals";
import type { Change, Check } from "../engine/messages";
import { readTypedLog, saveTypedLog } from "../state/storage";

export interface Log {
  bytes: Uint8Array;
  /** What was typed or pasted; empty for a file. */
  text: string;
  fileName?: string;
}

export type Reading = Omit<Check, "taps" | "tolerance">;

/** The whole file must fit in the engine's memory, beside what is made of it. */
const MOST_BYTES = 500e6;
const AS_FOUND: Reading = {
  die: "",
  sheet: "",
  columns: [],
  by: [],
  layout: null,
  pooled: false,
  skipInvalid: false,
  all: false,
};

export const log = signal(typed(readTypedLog()));
export const reading = signal(AS_FOUND);
export const fileProblem = signal<string | undefined>(undefined);

function typed(text: string): Log {
  return { bytes: new TextEncoder().encode(text), text };
}

export function setText(text: string): void {
  // What was chosen for one log's columns says nothing of the next.
  const firstLine = (all: string): string | undefined => all.split("\n", 1)[0];
  if (firstLine(text) !== firstLine(log.value.text) || log.value.fileName !== undefined) {
    read({ sheet: "", columns: [], by: [], layout: null });
  }
  log.value = typed(text);
  saveTypedLog(text);
  fileProblem.value = undefined;
}

export async function setFile(file: File): Promise<void> {
  if (file.size > MOST_BYTES) {
    fileProblem.value = `${file.name} is over 500 MB. The command line can check a log of any size.`;
    return;
  }
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    reading.value = { ...AS_FOUND, die: log.value.bytes.length > 0 ? "" : reading.value.die };
    log.value = { bytes, text: "", fileName: file.name };
    fileProblem.value = undefined;
  } catch {
    fileProblem.value = `${file.name} could not be read. If it is a folder, choose a file in it.`;
  }
}

export function read(changes: Partial<Reading>): void {
  reading.value = { ...reading.value, ...changes };
}

export function followHint(changes: Change[]): void {
  for (const advised of changes) {
    const { columns, by } = reading.value;
    if (advised.kind === "die") read({ die: advised.value ?? "" });
    if (advised.kind === "column") read({ columns: [...columns, advised.value ?? ""] });
    if (advised.kind === "by") read({ by: [...by, advised.value ?? ""] });
    if (advised.kind === "readAsRolls") read({ layout: "rolls" });
    if (advised.kind === "readAsColumns") read({ layout: "columns" });
    if (advised.kind === "readAsTally") read({ layout: "tally" });
    if (advised.kind === "sheet") read({ sheet: advised.value ?? "" });
    if (advised.kind === "pooled") read({ pooled: true });
    if (advised.kind === "skipInvalid") read({ skipInvalid: true });
  }
}
