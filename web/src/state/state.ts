// The work on show. Every change goes through here, to the store and to the address.

import { batch, computed, signal } from "@preact/signals";
import * as v from "valibot";
import { FIRST_EXAMPLE } from "../examples/examples";
import { announce, dismissTopic } from "../parts/toast";
import { forgetAddress, pushAddress, replaceAddress, workInEntry } from "./address";
import {
  drafts,
  fromStored,
  newestDrafts,
  newWork,
  STORED,
  type Stored,
  toStored,
  type Work,
} from "./drafts";
import { namesIn } from "./imports";
import { BrokenLink, fromLink, programAndRest, type State } from "./link";
import { newId, onOtherTab, read, write } from "./storage";
import { caughtUp, clashes } from "./tabs";

/** The work that was last in use: the id of a draft, or else all of it. */
const LAST = "astragal.v2.last";

export const state = signal<Work>(newWork({}));
export const isDraft = computed(() => drafts.items.value.some(({ id }) => id === state.value.id));
/** What is wrong with the link in the address. */
export const linkProblem = signal<string | undefined>(undefined);
/** Counts the turns to other work, so that nothing on show outlives its own. */
export const workNumber = signal(0);
/** Like `workNumber`, but it stays when the text is typed over, since the typing goes on. */
export const editorNumber = signal(0);

/** Changes the work on show. It becomes a draft only if `keep` says so. */
export function change(changes: Partial<Work>, keep = isDraft.value): void {
  const before = state.value;
  const stored = inStore() ?? before;
  // If this tab has missed what another did, both versions are kept.
  const base = clashes(before, stored, changes)
    ? { ...before, id: newId() }
    : caughtUp(before, stored);
  const isTyped = base.isTyped && !changes.seed;
  const next = withSeed({ ...base, isTyped, ...changes });
  batch(() => {
    state.value = next;
    if (keep) drafts.put(toStored(next));
  });
  remember();
  replaceAddress(next);
}

/** The work on show as the store has it, where another tab may have changed it. */
function inStore(): Work | undefined {
  const { id } = state.value;
  const stored = drafts.get(id) ?? read(LAST, STORED);
  return stored?.id === id ? fromStored(stored) : undefined;
}

export function followOtherTabs(): void {
  onOtherTab("astragal.", () => {
    const next = caughtUp(state.value, inStore() ?? state.value);
    if (next === state.value) return;
    state.value = next;
    if (!linkProblem.value) replaceAddress(next);
  });
}

/** Turns to an example or another new piece of work. */
export function open(next: Partial<State>): void {
  turnTo(newWork(next));
}

/** Back returns to the work that is left. */
export function turnTo(work: Work, { isTypedOver = false } = {}): void {
  show(work, isTypedOver);
  remember();
  pushAddress(state.value);
  // On a narrow screen, whatever opens other work is below the answer.
  if (!isTypedOver) window.scrollTo(0, 0);
}

function show(work: Work, isTypedOver = false): void {
  batch(() => {
    state.value = withSeed(work);
    workNumber.value++;
    if (!isTypedOver) editorNumber.value++;
    linkProblem.value = undefined;
    // That offer was about the work that is being left.
    dismissTopic("return");
  });
}

function remember(): void {
  write(LAST, isDraft.value ? state.value.id : toStored(state.value));
}

/** Offers the way back to a piece of work, as it is by then. */
export function offerReturn(text: string, label: string, work: Work): void {
  const run = (): void => {
    const stored = drafts.get(work.id);
    turnTo(stored ? fromStored(stored) : work);
  };
  announce(text, { label, run, topic: "return" });
}

export function randomSeed(): string {
  return String(Math.floor(Math.random() * 1e9));
}

/** Whatever rolls dice has its seed in the address, so that a link shows the same dice. */
function withSeed(next: Work): Work {
  const needsSeed = next.seed === "" && ["roll", "simulate", "play"].includes(next.view);
  return needsSeed ? { ...next, seed: randomSeed() } : next;
}

function lastWork(): Stored | undefined {
  const last = read(LAST, v.union([v.string(), STORED]));
  return (typeof last === "string" ? drafts.get(last) : last) ?? newestDrafts.value[0];
}

function resume(work = lastWork()): void {
  show(work ? fromStored(work) : newWork(FIRST_EXAMPLE));
}

function readAddress(): void {
  forgetAddress();
  const [entry, last, link] = [workInEntry(), lastWork(), location.hash.slice(1)];
  if (entry) {
    // The entry may lag behind the store by a few keystrokes.
    resume(drafts.get(entry.id) ?? (last?.id === entry.id ? last : entry));
  } else if (link === "") {
    resume();
  } else if (!visit(link)) {
    // The address stays as it came until something changes, so that it can be looked at.
    return;
  }
  replaceAddress(state.value);
}

/** Whether the link opened. */
function visit(link: string): boolean {
  try {
    show(newWork(fromLink(link)));
  } catch (error) {
    if (!(error instanceof BrokenLink)) throw error;
    resume();
    linkProblem.value = `This link cannot be opened: ${error.message}. Ask for it again. What you see is not from it.`;
    return false;
  }
  const [, rest] = programAndRest(new URLSearchParams(link));
  if (rest !== "") {
    linkProblem.value = `“${rest.slice(0, 40)}” came after the end of the link’s program, and was left out.`;
  }
  const [own] = newestDrafts.value;
  if (own) offerReturn("Your own work is kept.", "Back to my draft", fromStored(own));
  return true;
}

export function followAddress(): void {
  readAddress();
  window.addEventListener("popstate", readAddress);
  // The address holds the drafts that the program imports.
  drafts.items.subscribe(() => {
    if (!linkProblem.value && namesIn(state.value.program).length > 0) replaceAddress(state.value);
  });
}
