// Changes to the program and its settings. Whatever rested on the old ones ends with them.

import { batch } from "@preact/signals";
import { drafts, newWork, titleOf, toStored, type Work } from "./drafts";
import { DEFAULTS, type State } from "./link";
import { change, isDraft, offerReturn, state, turnTo } from "./state";
import { definitions, shared, stillMeant } from "./text";
import { weightsIn } from "./weights";

/** An edit that leaves less than this share of a text of some length starts another. */
const LEAST_SHARE_KEPT = 0.2;
const SHORTEST_TO_COMPARE = 20;

/** The work as it was before the deletions that have just been made. */
let beforeDeleting: { work: Work; wasDraft: boolean } | undefined;
/** The work that was last typed over, which Undo leads back to. */
let typedOver: { work: Work; by: string } | undefined;

function revise(changes: Partial<State>, keep?: boolean): void {
  const { changed, history, keepsSeed, seed } = state.value;
  change(
    {
      ...changes,
      changed: Math.max(Date.now(), changed + 1),
      seed: keepsSeed ? seed : "",
      history: history.map((past) => ({ ...past, seed: null })),
      game: null,
      isTyped: true,
    },
    keep,
  );
}

/** The user's own text makes the work a draft. */
export function edit(program: string, more: Partial<State> = {}): void {
  const before = state.value;
  const settings = stillMeant(before.settings, before.program, program);
  beforeDeleting = undefined;
  const weights = weightsIn(program) ?? DEFAULTS.weights;
  revise({ ...more, program, settings, weights }, isDraft.value || program.trim() !== "");
}

/** An edit in the editor. One that replaces the text starts a new draft, and spares the old one. */
export function type(program: string, replacesAll: boolean, more: Partial<State>): void {
  const current = state.value;
  const whole = beforeDeleting?.work.id === current.id ? beforeDeleting : undefined;
  const anchor = whole ?? { work: current, wasDraft: isDraft.value };
  const old = anchor.work.program.trim();
  const isBlank = program.trim() === "";
  const isDeletion = !isBlank && shared(current.program, program) === program.length;
  const isMostlyGone =
    old.length >= SHORTEST_TO_COMPARE &&
    shared(old, program.trim()) < LEAST_SHARE_KEPT * old.length;

  if (typedOver?.by === current.id && typedOver.work.program === program) {
    dropIfSlight(current);
    turnTo(typedOver.work, { isTypedOver: true });
  } else if (old !== "" && (isBlank || replacesAll || (isMostlyGone && !isDeletion))) {
    if (whole?.wasDraft) drafts.put(toStored(whole.work));
    if (whole && !whole.wasDraft) drafts.remove(current.id);
    typeOver(anchor.work, program, more);
  } else {
    edit(program, more);
    if (isDeletion) beforeDeleting = anchor;
  }
}

function typeOver(work: Work, program: string, more: Partial<State>): void {
  dropIfSlight(work);
  const { view, anyDice } = work;
  batch(() => {
    turnTo(newWork({ view, anyDice, program, ...more }), { isTypedOver: true });
    edit(program);
  });
  typedOver = { work, by: state.value.id };
  if (drafts.get(work.id))
    offerReturn(`“${titleOf(work)}” is kept as a draft.`, "Back to it", work);
}

/** A key that was pressed and taken back is no draft. */
function dropIfSlight({ id, name, program }: Work): void {
  if (name === "" && program.trim().length <= 1) drafts.remove(id);
}

export function setSetting(name: string, value: string): void {
  const settings = new Map(state.value.settings).set(name, value);
  // A name without a `def` has its field only as long as it has a setting.
  if (value === "" && definitions(state.value.program).has(name)) settings.delete(name);
  beforeDeleting = undefined;
  revise({ settings: [...settings] });
}

/** An AnyDice program has only odds. */
export function setLanguage(anyDice: boolean): void {
  revise(anyDice ? { anyDice, notAnyDice: false, view: "odds" } : { anyDice, notAnyDice: true });
}
