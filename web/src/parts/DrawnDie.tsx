// A die as it fell. Each mark has a word under it and a shape, not only a colour.

import type { JSX } from "preact";
import type { Die } from "../engine/messages";

const SQUARE = "M10 3h28a7 7 0 0 1 7 7v28a7 7 0 0 1-7 7H10a7 7 0 0 1-7-7V10a7 7 0 0 1 7-7z";
const OUTLINES = new Map([
  [4, "M24 2 47 43H1z"],
  [8, "M24 1 46 24 24 47 2 24z"],
  [10, "M24 1 46 20v9L24 47 2 29v-9z"],
  [12, "M24 1 47 18 38 45H10L1 18z"],
  [20, "M24 1 44 12.5v23L24 47 4 35.5v-23z"],
]);
/** The pips of each face of a d6, as places in a grid of three by three. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
/** Longer values than this do not fit on a die. */
const MOST_LETTERS = 3;

/** `sides` only chooses the outline. */
export function DrawnDie({ die, sides }: { die: Die; sides?: number }): JSX.Element {
  const { value, marks, faces } = die;
  const words = [...(faces.length > 0 ? [faces.join("+")] : []), ...marks];
  return (
    <span class={["die", ...marks].join(" ")} role="img" aria-label={[value, ...words].join(", ")}>
      {value.length > MOST_LETTERS ? (
        <span class="die-tile">{value}</span>
      ) : (
        <Face die={die} sides={sides} />
      )}
      {words.map((word) => (
        <small key={word}>{word}</small>
      ))}
    </span>
  );
}

function Face({ die: { value, marks }, sides = 0 }: { die: Die; sides?: number }): JSX.Element {
  const pips = sides === 6 ? PIPS[Number(value) - 1] : undefined;
  return (
    <svg viewBox="0 0 48 48">
      <path class="die-body" d={OUTLINES.get(sides) ?? SQUARE} />
      {pips?.map((place) => (
        <circle
          key={place}
          cx={14 + 10 * (place % 3)}
          cy={14 + 10 * Math.floor(place / 3)}
          r="3.7"
        />
      ))}
      {!pips && (
        <text x="24" y={sides === 4 ? 36 : 30}>
          {value}
        </text>
      )}
      {(marks.includes("dropped") || marks.includes("rerolled")) && (
        <path class="die-strike" d="M3 45 45 3" />
      )}
    </svg>
  );
}
