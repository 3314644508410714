// A game against best play. All that it says about a game comes from the program.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Question, Round, ShownItem } from "../engine/messages";
import { drawStep } from "../program/Roll";
import type { Work } from "../state/drafts";
import { importedGist } from "../state/imports";
import { change, randomSeed, state } from "../state/state";
import { Pieces, Value } from "./Pieces";

interface Props {
  round: Round;
  /** The moves that led to it. */
  moves: number[];
}

export function Game({ round, moves }: Props): JSX.Element {
  const { briefing, grade, steps, shown, question, ending, results, summary } = round;
  // A pick belongs to its round.
  const [pick, setPick] = useState({ round, places: [] as number[] });
  const picked = pick.round === round ? pick.places : [];
  const toggle = (place: number): void => {
    const others = picked.filter((other) => other !== place);
    setPick({ round, places: picked.includes(place) ? others : [...picked, place] });
  };
  const move = (option: number): void => setMoves([...moves, option]);
  const source = question?.source;
  const dice = source?.value.dice;
  return (
    <div class="play game round">
      <GameBar moves={moves} isOver={!question} />
      {/* Its height is fixed, so that the buttons under it stay in one place. */}
      <div class="board" tabIndex={0} role="group" aria-label="Board" aria-live="polite">
        <Items items={source && !dice ? [...shown, source] : shown} />
        {steps.length > 0 && (
          <div class="happened" tabIndex={0} role="group" aria-label="Since your last move">
            <ol class="steps">{steps.map(drawStep)}</ol>
          </div>
        )}
        <h2>{question ? question.text : (ending ?? "The game is over.")}</h2>
        {source && dice && (
          <div class="source" role="group" aria-label={source.caption || "Pick from"}>
            <Pieces dice={dice} isTiles={source.isTiles} picked={picked} onTap={toggle} />
          </div>
        )}
      </div>
      {question ? (
        <div class="options" role="group" aria-label="Your move">
          {dice ? (
            <Confirm
              question={question}
              picked={dice.filter((_, place) => picked.includes(place))}
              move={move}
            />
          ) : (
            <Offers question={question} move={move} />
          )}
          {question.optionsInAll > question.options.length && (
            <p class="aside">
              Only the first {question.options.length} of {question.optionsInAll} options can be
              played here.
            </p>
          )}
        </div>
      ) : (
        <Items
          items={results.map(([caption, text]) => ({
            caption,
            value: { text, dice: null },
            isTiles: false,
          }))}
        />
      )}
      <div aria-live="polite">
        {grade && <p class={grade.isBest ? "grade is-best" : "grade"}>{grade.text}</p>}
      </div>
      {moves.length > 0 && <p class={question ? "aside" : "answer"}>{summary}</p>}
      <p class="aside">{briefing}</p>
    </div>
  );
}

/** It stands above the board, where no button of a move ever is. */
function GameBar({ moves, isOver }: { moves: number[]; isOver: boolean }): JSX.Element {
  const [left, setLeft] = useState<Work>();
  const startAgain = (): void => {
    // A second tap must not lose the way back to a game with moves.
    if (moves.length > 0 || !left) setLeft(state.value);
    change({ seed: randomSeed(), game: null });
  };
  const goBack = ({ seed, game }: Work): void => {
    setLeft(undefined);
    change({ seed, game });
  };
  // After an edit, the old moves would mean something else.
  const canGoBack = moves.length === 0 && left?.changed === state.value.changed;
  return (
    <div class="toolbar game-bar">
      <button disabled={moves.length === 0} onClick={() => setMoves(moves.slice(0, -1))}>
        Take back
      </button>
      {canGoBack && <button onClick={() => goBack(left)}>Undo new game</button>}
      <button class={isOver ? "primary" : undefined} onClick={startAgain}>
        New game
      </button>
    </div>
  );
}

/** A move makes an example a draft, so that other work does not end the game. */
function setMoves(moves: number[]): void {
  change({ game: { seed: state.value.seed, moves, imported: importedGist(state.value) } }, true);
}

function Items({ items }: { items: ShownItem[] }): JSX.Element {
  return (
    <dl class="measures">
      {items.map(({ caption, value, isTiles }, index) => (
        <div key={index}>
          <dt>{caption}</dt>
          <dd>
            <Value value={value} isTiles={isTiles} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

interface MoveProps {
  question: Question;
  move: (option: number) => void;
}

function Offers({ question, move }: MoveProps): JSX.Element {
  return (
    <>
      {question.options.map(({ value, label }, place) => (
        <button key={place} onClick={() => move(place)}>
          {(value.dice !== null || label === null) && <Value value={value} />}
          {label}
        </button>
      ))}
    </>
  );
}

/** Pools are sorted, so a pick has its dice in the order of its option. */
function Confirm({ question, picked, move }: MoveProps & { picked: string[] }): JSX.Element {
  const wanted = JSON.stringify(picked);
  const place = question.options.findIndex(({ value }) => JSON.stringify(value.dice) === wanted);
  const option = question.options[place];
  const pieces = question.source?.isTiles ? "tiles" : "dice";
  const refusal =
    picked.length === 0 ? `Tap the ${pieces} to pick them` : `Tap more ${pieces}, or others`;
  const label = option?.label ? ` (${option.label})` : "";
  return (
    <button class="primary" disabled={!option} onClick={() => move(place)}>
      {option ? `Confirm ${picked.join(", ") || "none"}${label}` : refusal}
    </button>
  );
}
