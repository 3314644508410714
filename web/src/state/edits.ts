// Changes to the program and its settings. Whatever rested on the old ones ends with them.

import { batch } from "@preact/signals";
import { drafts, fromStored, newWork, titleOf, toStored, type Work } from "./drafts";
import { wholeText } from "./imports";
import { DEFAULTS, type State } from "./link";
import { change, isDraft, offerReturn, state, turnTo } from "./state";
import { definitions, gist, shared, stillMeant } from "./text";
import { weightsIn } from "./weights";

/** An edit that leaves less than this share of a text of some length starts another. */
const LEAST_SHARE_KEPT = 0.2;
const SHORTEST_TO_COMPARE = 20;

interface Anchor {
  work: Work;
  wasDraft: boolean;
}

/** The work as it was before the deletions that have just been made, and the text that they left. */
let beforeDeleting: (Anchor & { left: string }) | undefined;

type Resting = Pick<Work, "settings" | "game">;

/** What edits have ended, by the work's id and the text that it rested on. */
const ended = new Map<string, Resting>();

function revise(changes: Partial<Work>, keep?: boolean): void {
  const { changed, history, keepsSeed, seed } = state.value;
  change(
    {
      changed: Math.max(Date.now(), changed + 1),
      seed: keepsSeed ? seed : "",
      history: history.map((past) => ({ ...past, seed: null })),
      game: null,
      isTyped: true,
      ...changes,
    },
    keep,
  );
}

/** The user's own text makes the work a draft. */
export function edit(program: string, more: Partial<State> = {}): void {
  const { settings, game } = carryOver(state.value, program);
  const seed = game && state.value.view === "play" ? { seed: game.seed } : {};
  beforeDeleting = undefined;
  const weights = weightsIn(program) ?? DEFAULTS.weights;
  revise(
    { ...more, ...seed, program, settings, game, weights },
    isDraft.value || program.trim() !== "",
  );
}

/** The settings and the game for a new text. Those that end come back if the old text does. */
function carryOver(work: Work, next: string): Resting {
  const { id, program, settings, game } = work;
  const hasAny = game !== null || settings.length > 0;
  if (hasAny && gist(program) === gist(next)) return { settings, game };
  const meant = stillMeant(settings, wholeText(work), wholeText({ ...work, program: next }));
  if (game || meant.length < settings.length) ended.set(`${id} ${program}`, { settings, game });
  const earlier = ended.get(`${id} ${next}`);
  ended.delete(`${id} ${next}`);
  return earlier ?? { settings: meant, game: null };
}

/**
 * An edit in the editor. One that replaces the text starts a new draft, and spares the old work,
 * which it returns.
 */
export function type(
  program: string,
  replacesAll: boolean,
  more: Partial<State>,
): Work | undefined {
  const { work, wasDraft } = anchor();
  const old = work.program.trim();
  const isMostlyGone =
    old.length >= SHORTEST_TO_COMPARE &&
    shared(old, program.trim()) < LEAST_SHARE_KEPT * old.length;
  const isAnother = program.trim() === "" || replacesAll || (isMostlyGone && !isDeletion(program));
  if (old === "" || !isAnother) {
    editInPlace(program, more);
    return undefined;
  }
  if (work !== state.value) {
    if (wasDraft) drafts.put(toStored(work));
    else drafts.remove(work.id);
  }
  typeOver(work, program, more);
  return work;
}

/** Undo or Redo, which never starts a draft. `owner` is the other work that the text belongs to. */
export function retrace(program: string, owner?: Work): void {
  batch(() => {
    if (owner) {
      dropIfSlight(state.value);
      const stored = drafts.get(owner.id);
      turnTo(stored?.changed === owner.changed ? fromStored(stored) : owner, { isTypedOver: true });
    }
    if (program !== state.value.program) editInPlace(program);
    // A draft of one key was dropped when Undo left it.
    else if (program.trim().length === 1) change({}, true);
    if (program === "") dropIfSlight(state.value);
  });
}

function anchor(): Anchor {
  const { id, program } = state.value;
  if (beforeDeleting?.work.id === id && beforeDeleting.left === program) return beforeDeleting;
  return { work: state.value, wasDraft: isDraft.value };
}

function isDeletion(program: string): boolean {
  return program.trim() !== "" && shared(state.value.program, program) === program.length;
}

function editInPlace(program: string, more: Partial<State> = {}): void {
  const deleting = isDeletion(program) ? { ...anchor(), left: program } : undefined;
  edit(program, more);
  beforeDeleting = deleting;
}

function typeOver(work: Work, program: string, more: Partial<State>): void {
  dropIfSlight(work);
  // A language that was chosen for an empty editor outlasts a false start.
  const anyDice = work.anyDice && isSlight(work);
  batch(() => {
    turnTo(newWork({ view: work.view, anyDice, program, ...more }), { isTypedOver: true });
    edit(program);
  });
  if (drafts.get(work.id)) offerReturn(`Kept as a draft: “${titleOf(work)}”`, "Back to it", work);
}

/** A key that was pressed and taken back is no draft. */
function dropIfSlight(work: Work): void {
  if (isSlight(work)) drafts.remove(work.id);
}

function isSlight({ name, program }: Work): boolean {
  return name === "" && program.trim().length <= 1;
}

export function setSetting(name: string, value: string): void {
  const settings = new Map(state.value.settings).set(name, value);
  // A name without a `def` has its field only as long as it has a setting.
  if (value === "" && definitions(wholeText(state.value)).has(name)) settings.delete(name);
  beforeDeleting = undefined;
  // A return to an earlier text must not take this back.
  ended.clear();
  revise({ settings: [...settings] });
}

/** An AnyDice program has only odds. */
export function setLanguage(anyDice: boolean): void {
  revise(anyDice ? { anyDice, notAnyDice: false, view: "odds" } : { anyDice, notAnyDice: true });
}

/** The user's own draft of that name takes the place of a link's copy. */
export function dropCopy(name: string): void {
  const { copies, game, seed } = state.value;
  // A game goes on if the draft says the same.
  revise({ copies: copies.filter(([copied]) => copied !== name), game, seed });
}
