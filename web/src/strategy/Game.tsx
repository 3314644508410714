// A game against best play, with a button for each option.

import type { JSX } from "preact";
import type { Round, Shown } from "../engine/messages";
import { DrawnDie } from "../parts/DrawnDie";
import { drawStep } from "../program/Roll";
import { importedGist } from "../state/imports";
import { change, randomSeed, state } from "../state/state";

const PIPPED_SIDES = 6;

interface Props {
  round: Round;
  /** The moves that led to it. */
  moves: number[];
}

export function Game({ round, moves }: Props): JSX.Element {
  const { briefing, grade, steps, question, results, summary } = round;
  return (
    <div class="play game round">
      <p class="aside">{briefing}</p>
      <div aria-live="polite">
        {grade && <p class={grade.isBest ? "grade is-best" : "grade"}>{grade.text}</p>}
        {steps.length > 0 && (
          <ol class="steps" tabIndex={0} aria-label="Since your last move">
            {steps.map(drawStep)}
          </ol>
        )}
        <Values values={question ? question.state : results} />
      </div>
      {question && (
        <div class="options" role="group" aria-label={`Options for ${question.choice}`}>
          <h2>
            Choose <code>{question.choice}</code>
          </h2>
          {question.options.map((option, place) => (
            <button
              key={place}
              aria-label={option.text}
              onClick={() => setMoves([...moves, place])}
            >
              <Value value={option} />
            </button>
          ))}
          {question.optionsInAll > question.options.length && (
            <p class="aside">These are the first of {question.optionsInAll} options.</p>
          )}
        </div>
      )}
      {moves.length > 0 && <p class={question ? "aside" : "answer"}>{summary}</p>}
      <div class="toolbar">
        <button
          class={question ? undefined : "primary"}
          onClick={() => change({ seed: randomSeed(), game: null })}
        >
          New game
        </button>
        <button disabled={moves.length === 0} onClick={() => setMoves(moves.slice(0, -1))}>
          Take back
        </button>
      </div>
    </div>
  );
}

/** A move makes an example a draft, so that other work does not end the game. */
function setMoves(moves: number[]): void {
  change({ game: { seed: state.value.seed, moves, imported: importedGist(state.value) } }, true);
}

function Values({ values }: { values: [string, Shown][] }): JSX.Element {
  return (
    <dl class="measures">
      {values.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <Value value={value} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Value({ value: { text, dice } }: { value: Shown }): JSX.Element {
  if (!dice) return <>{text}</>;
  if (dice.length === 0) return <>none</>;
  const hasPips = dice.every((die) => Number(die) >= 1 && Number(die) <= PIPPED_SIDES);
  return (
    <span class="dice">
      {dice.map((value) => (
        <DrawnDie die={{ value, faces: [], marks: [] }} sides={hasPips ? PIPPED_SIDES : NaN} />
      ))}
    </span>
  );
}
