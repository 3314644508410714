// Stands in for the best play of a program that has no choices.

import type { JSX } from "preact";
import { GAMES_TO_PLAY, waitFor } from "../examples/examples";
import { openHelp } from "../help/Help";
import { fromStored, newestDrafts } from "../state/drafts";
import { wholeText } from "../state/imports";
import type { State } from "../state/link";
import { open, state, turnTo } from "../state/state";
import { withoutComments } from "../state/text";

export function lacksChoices(work: State): boolean {
  const { view, anyDice } = work;
  const needsThem = view === "strategy" || view === "play";
  return needsThem && (anyDice || !/\bchoose\b/i.test(withoutComments(wholeText(work))));
}

/** A game that was begun goes on. */
function pick(game: Partial<State>): void {
  const { view } = state.value;
  const played = newestDrafts.value.filter((draft) => draft.game).map(fromStored);
  const begun = played.find(({ program }) => program === game.program);
  if (view === "play" && begun?.game) turnTo({ ...begun, view, seed: begun.game.seed });
  else open({ ...game, view });
}

export function GamePicker(): JSX.Element {
  const { view } = state.value;
  return (
    <section class="results card" aria-label="Results">
      <h2>{view === "play" ? "Pick a game to play" : "Pick a game to see its best play"}</h2>
      <div class="game-picker">
        {GAMES_TO_PLAY.map(({ title, state: game }) => (
          <button key={title} aria-label={`Open ${title}`} onClick={() => pick(game)}>
            <b>{title}</b>
            <span class="aside">
              {/: (.*?\?)/.exec(game.program ?? "")?.[1]} {waitFor(game)}
            </span>
          </button>
        ))}
      </div>
      <p class="advice aside">
        Or give your own program a <code>choose</code> and a <code>maximize</code>.{" "}
        <button onClick={openHelp}>The help shows how.</button>
      </p>
    </section>
  );
}
