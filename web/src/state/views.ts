// Turning to another view of the work, or to a draft.

import { LOADED_DIE } from "../examples/examples";
import { fromStored, newestDrafts, type Stored, titleOf } from "./drafts";
import { DEFAULTS, type ViewName } from "./link";
import { change, isDraft, offerReturn, open, state, turnTo } from "./state";
import { dieProgram, weightsIn } from "./weights";

export function showView(view: ViewName, taps = false): void {
  const { game, seed } = state.value;
  if (view === "die") showDie();
  // Other views may have rolled since the last move.
  else change({ view, taps, seed: view === "play" && game ? game.seed : seed });
}

/** The die is a program like any other, so every view shows the same one. */
function showDie(): void {
  const left = state.value;
  if (left.view === "die") return;
  const own = weightsIn(left.program);
  if (own) return change({ view: "die", weights: own });

  const built = newestDrafts.value.map(fromStored).find(({ program }) => weightsIn(program));
  const isFromLink = String(left.weights) !== String(DEFAULTS.weights);
  if (isFromLink) open({ view: "die", weights: left.weights, program: dieProgram(left.weights) });
  else if (built) turnTo({ ...built, view: "die", weights: weightsIn(built.program)! });
  else open(LOADED_DIE);
  if (left.program.trim() !== "") {
    offerReturn(`This die takes the place of “${titleOf(left)}”.`, "Back to it", left);
  }
}

export function openFairDie(sides = DEFAULTS.weights.length): void {
  const weights = Array<string>(sides).fill("1");
  open({ view: "die", weights, program: dieProgram(weights) });
}

/** The fair die is other work, so the one that the user built stays as it is. */
export function makeFair(): void {
  const [left, wasDraft] = [state.value, isDraft.value];
  openFairDie(left.weights.length);
  if (wasDraft) offerReturn(`Kept as a draft: “${titleOf(left)}”`, "Back to it", left);
}

export function openDraft(draft: Stored): void {
  const work = fromStored(draft);
  // A check shows nothing of the program.
  turnTo(work.view === "check" ? { ...work, view: "odds" } : work);
}
