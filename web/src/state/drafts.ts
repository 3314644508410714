// The user's programs, the newest first.

import { signal } from "@preact/signals";
import * as v from "valibot";
import { read, write } from "./storage";

const DRAFTS = "astragal.v1.drafts";
const MOST_DRAFTS = 100;
const DRAFT = v.object({ id: v.string(), link: v.string() });

export type Draft = v.InferOutput<typeof DRAFT>;

export const drafts = signal(readDrafts());

window.addEventListener("storage", () => (drafts.value = readDrafts()));

export function saveDraft(draft: Draft): void {
  store([draft, ...readDrafts().filter(({ id }) => id !== draft.id)].slice(0, MOST_DRAFTS));
}

export function deleteDraft(id: string): void {
  store(readDrafts().filter((draft) => draft.id !== id));
}

export function storedDraft(id: string): Draft | undefined {
  return readDrafts().find((draft) => draft.id === id);
}

function store(all: Draft[]): void {
  drafts.value = all;
  write(DRAFTS, all);
}

function readDrafts(): Draft[] {
  return (read(DRAFTS, v.array(v.unknown())) ?? []).filter((item) => v.is(DRAFT, item));
}
