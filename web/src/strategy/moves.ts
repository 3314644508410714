// The moves of the game that is being played. The engine plays it again from its seed after each.

import { signal } from "@preact/signals";
import type { State } from "../state/link";
import { state } from "../state/state";

const played = signal<{ game: string; moves: number[] }>({ game: "", moves: [] });

function gameOf({ program, settings, seed }: State): string {
  return JSON.stringify([program, settings, seed]);
}

/** Another program or seed is another game. */
export function movesIn(current: State): number[] {
  return played.value.game === gameOf(current) ? played.value.moves : [];
}

export function setMoves(moves: number[]): void {
  played.value = { game: gameOf(state.value), moves };
}
