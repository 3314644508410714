// A roll with its dice drawn, a game turn by turn, and the rolls before it.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Play, Rolled, Step, Throw } from "../engine/messages";
import { DrawnDie } from "../parts/DrawnDie";
import type { State } from "../state/link";
import { change, open, state } from "../state/state";
import { Notes } from "./Report";

const LONGEST_HISTORY = 50;

interface Past {
  /** What gives the same roll again. */
  state: Pick<State, "program" | "settings" | "seed">;
  results: Play["results"];
  /** It came from typing, and not from a new throw. */
  isEdit: boolean;
}

/** The newest first. */
const history = signal<Past[]>([]);

export function Plays({ rolled }: { rolled: Rolled }): JSX.Element {
  const { plays, playsInAll, notes } = rolled;
  return useMemo(
    () => (
      <>
        <Notes notes={notes} />
        {plays.map(drawPlay)}
        {playsInAll > plays.length && (
          <p class="aside">
            These are {plays.length} of the {playsInAll} cases. The downloads hold them all.
          </p>
        )}
      </>
    ),
    [rolled],
  );
}

function drawPlay({ label, results, steps, remarks }: Play): JSX.Element {
  const isGame = steps.some((step) => step.turn !== null);
  return (
    <div class={isGame ? "play game" : "play"}>
      {label && <h2>{label}</h2>}
      <dl class="measures totals" aria-live="polite">
        {results.map(([name, value]) => (
          <div>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <ol class="steps" tabIndex={isGame ? 0 : undefined} aria-label={isGame ? "Turns" : "Throws"}>
        {steps.map(drawStep)}
      </ol>
      {remarks.map((remark) => (
        <p class="aside">{remark}</p>
      ))}
    </div>
  );
}

export function drawStep({ depth, turn, throws, state }: Step): JSX.Element {
  return (
    <li style={{ marginLeft: `${Math.min(depth, 4)}rem` }}>
      {turn !== null && <span class="turn">Turn {turn}</span>}
      {throws.map(drawThrow)}
      {state && <code class="after">{state}</code>}
    </li>
  );
}

function drawThrow({ term, dice, more, isChoice }: Throw): JSX.Element {
  if (isChoice) return <b class="chosen">{term}</b>;
  const sides = /^(?:\d*|\(.*\))d(\d+)/i.exec(term)?.[1];
  return (
    <span class="throw">
      <code>{term}</code>
      <span class="dice">
        {dice.map((die) => (
          <DrawnDie die={die} sides={Number(sides)} />
        ))}
        {more > 0 && <span class="aside">and {more} more</span>}
      </span>
    </span>
  );
}

/** `rolled` is the current roll, once it is known. */
export function History({ rolled }: { rolled?: Rolled }): JSX.Element | null {
  useLayoutEffect(() => {
    if (rolled) remember(rolled);
  }, [rolled]);
  if (history.value.length < 2) return null;
  return (
    <section class="history" aria-labelledby="history">
      <h2 id="history">History</h2>
      <ol>
        {history.value.map((past) => (
          <li key={JSON.stringify(past.state)}>
            <button class="quiet" aria-current={isCurrent(past)} onClick={() => revisit(past)}>
              {past.results.slice(0, 3).map(([name, value]) => (
                <span>
                  {name} = <b>{value}</b>
                </span>
              ))}
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}

function rollNow(): Past["state"] {
  const { program, settings, seed } = state.value;
  return { program, settings, seed };
}

function isCurrent(past: Past): boolean {
  return JSON.stringify(past.state) === JSON.stringify(rollNow());
}

function remember(rolled: Rolled): void {
  const all = history.value;
  if (all.some(isCurrent)) return;
  const isEdit = all.some((past) => past.state.seed === state.value.seed);
  const results = rolled.plays.flatMap((play) => play.results);
  // A spell of typing leaves one entry, not one for each key.
  const before = isEdit && all[0]?.isEdit ? all.slice(1) : all;
  history.value = [{ state: rollNow(), results, isEdit }, ...before].slice(0, LONGEST_HISTORY);
}

function revisit(past: Past): void {
  if (past.state.program === state.value.program) change(past.state);
  else open({ ...past.state, view: "roll" });
}
