// The weights of a die, as bars to drag and as numbers to type.

import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { edit } from "../state/edits";
import { open, state, workNumber } from "../state/state";
import { makeFair } from "../state/views";
import { dieProgram, isWeight, MOST_SIDES, valueOf, weightsIn } from "../state/weights";

const USUAL_TOP = 4;
const NO_WEIGHT = "is no weight. Write one such as 2, 0.5 or 1/3.";
const NO_SIDES = `is no number of sides from 1 to ${MOST_SIDES}. For a larger die, write a program such as d5000{6: 3}.`;

function setWeights(weights: string[]): void {
  const { program, weights: shown } = state.value;
  // An older link may hold another program beside its die.
  if (String(weightsIn(program)) !== String(shown)) open({ view: "die" });
  edit(dieProgram(weights));
}

export function Weights(): JSX.Element {
  const { weights } = state.value;
  const [refusal, setRefusal] = useState<string>();
  const past = useMemo(() => ({ top: USUAL_TOP, weights }), [workNumber.value]);
  const top = Math.max(past.top, ...weights.map(valueOf));
  const setWeight = (face: number, weight: string): void => {
    // The scale only grows, so that it does not shift under a finger.
    past.top = top;
    setWeights(weights.with(face, weight));
  };
  const setSides = (sides: number): void => {
    // Typing 20 sides passes through 2, which must not lose the other weights.
    past.weights = [...weights, ...past.weights.slice(weights.length)];
    setWeights(Array.from({ length: sides }, (_, face) => past.weights[face] ?? "1"));
  };
  const sides = weights.length;
  return (
    <>
      <div class="toolbar">
        <label for="sides">Sides</label>
        <span class="stepper">
          <button
            aria-label="Fewer sides"
            disabled={sides === 1}
            onClick={() => setSides(sides - 1)}
          >
            −
          </button>
          <CheckedField
            id="sides"
            value={String(sides)}
            read={readSides}
            onChange={(typed) => setSides(Number(typed))}
            onRefusal={(text) => setRefusal(text && `“${text}” ${NO_SIDES}`)}
          />
          <button
            aria-label="More sides"
            disabled={sides === MOST_SIDES}
            onClick={() => setSides(sides + 1)}
          >
            +
          </button>
        </span>
        <button disabled={weights.every((weight) => weight === "1")} onClick={makeFair}>
          Make it fair
        </button>
      </div>
      <div class="weights">
        {weights.map((weight, face) => (
          <div key={face} class="weight">
            <input
              type="range"
              aria-label={`Weight of face ${face + 1}`}
              min="0"
              max={top}
              step="0.1"
              value={valueOf(weight)}
              style={{ "--filled": `${(100 * valueOf(weight)) / top}%` }}
              onInput={(event) => setWeight(face, event.currentTarget.value)}
            />
            <b aria-hidden="true">{face + 1}</b>
            <CheckedField
              aria-label={`Weight of face ${face + 1}, as a number`}
              value={weight}
              read={readWeight}
              onChange={(typed) => setWeight(face, typed)}
              onRefusal={(text) => setRefusal(text && `“${text}” ${NO_WEIGHT}`)}
            />
          </div>
        ))}
      </div>
      {refusal && (
        <p class="notice is-bad" role="alert">
          {refusal}
        </p>
      )}
    </>
  );
}

function readSides(text: string): string | undefined {
  return /^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MOST_SIDES ? text : undefined;
}

/** `0,5` is a half, but `1,000` could be either. */
function readWeight(text: string): string | undefined {
  const weight = text.replace(/,(?!\d{3}$)/, ".").replace(/ *\/ */, "/");
  return isWeight(weight) && Number.isFinite(valueOf(weight)) ? weight : undefined;
}

interface FieldProps {
  id?: string;
  "aria-label"?: string;
  value: string;
  read: (text: string) => string | undefined;
  onChange: (value: string) => void;
  /** Gets the text that was refused, or `undefined` once that is over. */
  onRefusal: (text: string | undefined) => void;
}

/** Follows what is typed. A text that is refused brings the old value back, not its own start. */
function CheckedField({ value, read, onChange, onRefusal, ...rest }: FieldProps): JSX.Element {
  const [typing, setTyping] = useState<{ text: string; over: string }>();
  const take = (text: string): void => {
    const goesOn = typing && (text.startsWith(typing.text) || typing.text.startsWith(text));
    const over = goesOn ? typing.over : value;
    const next = read(text.trim());
    setTyping({ text, over });
    if ((next ?? over) !== value) onChange(next ?? over);
    const isUnfinished = /(^|[./,])$/.test(text.trim());
    onRefusal(next === undefined && !isUnfinished ? text : undefined);
  };
  return (
    <input
      {...rest}
      autocomplete="off"
      value={typing?.text ?? value}
      aria-invalid={typing !== undefined && read(typing.text.trim()) === undefined}
      onBlur={() => setTyping(undefined)}
      onInput={(event) => take(event.currentTarget.value)}
    />
  );
}
