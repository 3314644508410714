// The weights of a die, as bars to drag and as numbers to type.

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { MOST_SIDES } from "../state/link";
import { change, state } from "../state/state";

const LEAST_SIDES = 2;
const USUAL_TOP = 4;

export function Weights(): JSX.Element {
  const { weights } = state.value;
  // The scale only grows, so that it does not shift under a finger.
  const [grown, setGrown] = useState(USUAL_TOP);
  const top = Math.max(grown, ...weights);
  // Typing 20 sides passes through 2, which must not lose the other weights.
  const known = useRef(weights);
  const setWeight = (face: number, weight: number): void => {
    setGrown(top);
    change({ weights: weights.with(face, weight) });
  };
  const setSides = (sides: number): void => {
    if (!Number.isInteger(sides) || sides < LEAST_SIDES || sides > MOST_SIDES) return;
    known.current = [...weights, ...known.current.slice(weights.length)];
    change({ weights: Array.from({ length: sides }, (_, face) => known.current[face] ?? 1) });
  };
  const makeFair = (): void => {
    setGrown(USUAL_TOP);
    known.current = [];
    change({ weights: weights.map(() => 1) });
  };
  return (
    <>
      <div class="toolbar">
        <label for="sides">Sides</label>
        <span class="stepper">
          <button aria-label="Fewer sides" onClick={() => setSides(weights.length - 1)}>
            −
          </button>
          <NumberField id="sides" value={weights.length} onChange={setSides} />
          <button aria-label="More sides" onClick={() => setSides(weights.length + 1)}>
            +
          </button>
        </span>
        <button onClick={makeFair}>Make it fair</button>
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
              value={weight}
              style={{ "--filled": `${(100 * weight) / top}%` }}
              onInput={(event) => setWeight(face, event.currentTarget.valueAsNumber)}
            />
            <b aria-hidden="true">{face + 1}</b>
            <NumberField
              aria-label={`Weight of face ${face + 1}, as a number`}
              value={weight}
              onChange={(typed) => setWeight(face, typed)}
            />
          </div>
        ))}
      </div>
    </>
  );
}

interface NumberFieldProps {
  id?: string;
  "aria-label"?: string;
  value: number;
  onChange: (value: number) => void;
}

/** A number that is not negative. Half-typed text stays until the field is left. */
function NumberField({ value, onChange, ...rest }: NumberFieldProps): JSX.Element {
  const [typed, setTyped] = useState<string>();
  const read = (text: string): number =>
    text.trim() === "" ? NaN : Number(text.replace(",", "."));
  return (
    <input
      {...rest}
      inputMode="decimal"
      autocomplete="off"
      value={typed ?? value}
      aria-invalid={typed !== undefined && read(typed) !== value}
      onBlur={() => setTyped(undefined)}
      onInput={({ currentTarget: { value: text } }) => {
        setTyped(text);
        if (Number.isFinite(read(text)) && read(text) >= 0) onChange(read(text));
      }}
    />
  );
}
