// The page's state, kept in step with the address and with the draft that is being written.

import { signal } from "@preact/signals";
import { FIRST_EXAMPLE } from "../examples/examples";
import { type Draft, drafts, saveDraft, storedDraft } from "./drafts";
import { BrokenLink, DEFAULTS, fromLink, type State, toLink } from "./link";
import { newId } from "./storage";

/** Browsers ignore a page that changes its address more often than this. */
const MILLISECONDS_PER_ADDRESS = 150;

export const state = signal<State>(DEFAULTS);
/** Why the link in the address did not open. */
export const linkProblem = signal<string | undefined>(undefined);
/** A link is on show, in place of a draft that the user may want back. */
export const isVisiting = signal(false);
/** `undefined` for an example or a link. The first edit starts a new draft, and spares the others. */
export const draftId = signal<string | undefined>(undefined);

/** Counts the turns to other work. */
export const workNumber = signal(0);

let addressTimer: number | undefined;

/** Changes how the work is shown. */
export function change(changes: Partial<State>): void {
  const before = toLink(state.value);
  state.value = withSeed({ ...state.value, ...changes });
  if (draftId.value !== undefined) {
    // If another tab has changed the draft meanwhile, both versions are kept.
    const stored = storedDraft(draftId.value);
    if (stored && !isSameWork(stored.link, before)) draftId.value = newId();
    saveDraft({ id: draftId.value, link: toLink(state.value) });
  }
  if (addressTimer === undefined) keepWritingAddress();
}

/** Changes the work itself. */
export function edit(changes: Partial<State>): void {
  draftId.value ??= newId();
  isVisiting.value = false;
  change(changes);
}

/** Whether two links differ at most in how their work is shown. */
function isSameWork(a: string, b: string): boolean {
  const work = (link: string): string => {
    const fields = new URLSearchParams(link);
    return JSON.stringify([fields.get("program"), fields.getAll("set")]);
  };
  return work(a) === work(b);
}

/** Turns to other work, so that Back returns to this. */
export function open(next: Partial<State>, id?: string): void {
  writeAddress();
  state.value = withSeed({ ...DEFAULTS, weights: state.value.weights, ...next });
  draftId.value = id;
  workNumber.value++;
  isVisiting.value = false;
  linkProblem.value = undefined;
  history.pushState({ draft: id }, "", `#${toLink(state.value)}`);
}

export function openDraft(draft: Draft): void {
  open(readDraft(draft) ?? {}, draft.id);
}

export function readDraft(draft: Draft): State | undefined {
  try {
    return fromLink(draft.link);
  } catch {
    return undefined;
  }
}

export function setSetting(name: string, value: string): void {
  const settings = new Map(state.value.settings).set(name, value);
  if (value === "") settings.delete(name);
  edit({ settings: [...settings] });
}

/** An AnyDice program has only odds. */
export function setLanguage(anyDice: boolean): void {
  edit(anyDice ? { anyDice, notAnyDice: false, view: "odds" } : { anyDice, notAnyDice: true });
}

export function randomSeed(): string {
  return String(Math.floor(Math.random() * 1e9));
}

/** Whatever rolls dice has its seed in the address, so that a link shows the same dice. */
function withSeed(next: State): State {
  const needsSeed = next.seed === "" && ["roll", "simulate", "play"].includes(next.view);
  return needsSeed ? { ...next, seed: randomSeed() } : next;
}

function writeAddress(): void {
  history.replaceState({ draft: draftId.value }, "", `#${toLink(state.value)}`);
}

function keepWritingAddress(): void {
  const written = state.value;
  writeAddress();
  addressTimer = window.setTimeout(() => {
    addressTimer = undefined;
    if (state.value !== written) keepWritingAddress();
  }, MILLISECONDS_PER_ADDRESS);
}

function readAddress(): void {
  window.clearTimeout(addressTimer);
  addressTimer = undefined;
  linkProblem.value = undefined;
  isVisiting.value = false;

  workNumber.value++;

  const link = location.hash.slice(1);
  const entry = history.state as { draft?: string } | null;
  if (link === "") {
    resume(drafts.value[0]);
  } else {
    try {
      state.value = withSeed(fromLink(link));
      draftId.value = entry?.draft;
      isVisiting.value = entry === null && drafts.value.length > 0;
    } catch (error) {
      if (!(error instanceof BrokenLink)) throw error;
      // The address stays as it came until something changes, so that it can be looked at.
      linkProblem.value = error.message;
      return resume(drafts.value[0]);
    }
  }
  writeAddress();
}

function resume(draft: Draft | undefined): void {
  const saved = draft && readDraft(draft);
  state.value = saved ?? { ...DEFAULTS, ...FIRST_EXAMPLE };
  draftId.value = saved && draft.id;
}

export function followAddress(): void {
  readAddress();
  window.addEventListener("popstate", readAddress);
}
