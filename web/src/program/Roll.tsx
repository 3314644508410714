// A roll with its dice drawn, or a game turn by turn.

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Play, Rolled, Step, Throw } from "../engine/messages";
import { DrawnDie } from "../parts/DrawnDie";
import { Notes } from "./Report";

/** A longer result, such as a record, would not fit a phone in large type. */
const LONGEST_LARGE = 10;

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
            <dd class={value.length > LONGEST_LARGE ? "is-long" : undefined}>{value}</dd>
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
