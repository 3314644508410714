// The rolls that were thrown. What shows while a roll is being typed is not one of them.

import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Rolled } from "../engine/messages";
import type { PastRoll } from "../state/drafts";
import { change, state } from "../state/state";

const LONGEST_HISTORY = 50;
const MOST_RESULTS = 3;
const LONGEST_TEXT = 80;

/** `rolled` is the current roll, once it is known. */
export function History({ rolled }: { rolled?: Rolled }): JSX.Element | null {
  const { history, seed, isTyped } = state.value;
  useLayoutEffect(() => {
    if (rolled && !isTyped) remember(rolled);
  }, [rolled, isTyped]);
  if (history.every((past) => past.seed === seed)) return null;
  return (
    <section class="history" aria-labelledby="history">
      <h2 id="history">History, newest first</h2>
      <ol>
        {history.map((past, index) => (
          <li key={history.length - index}>
            <Past past={past} />
          </li>
        ))}
      </ol>
    </section>
  );
}

function Past({ past: { seed, results } }: { past: PastRoll }): JSX.Element {
  const words = results.map(([name, value]) => (
    <span>
      {name} = <b>{value}</b>
    </span>
  ));
  if (seed === null) return <p>{words}</p>;
  return (
    <button class="quiet" aria-current={seed === state.value.seed} onClick={() => change({ seed })}>
      {words}
    </button>
  );
}

function remember({ plays }: Rolled): void {
  const { history, seed } = state.value;
  if (history.some((past) => past.seed === seed)) return;
  const results = plays
    .flatMap((play) => play.results)
    .slice(0, MOST_RESULTS)
    .map(([name, value]): [string, string] => [
      name.slice(0, LONGEST_TEXT),
      value.slice(0, LONGEST_TEXT),
    ]);
  change({ history: [{ seed, results }, ...history].slice(0, LONGEST_HISTORY) });
}
