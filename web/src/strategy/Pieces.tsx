// A pool as dice or as tiles, to look at or to tap.

import type { JSX } from "preact";
import type { Shown } from "../engine/messages";
import { DrawnDie } from "../parts/DrawnDie";

const PIPPED_SIDES = 6;

export function Value({ value, isTiles }: { value: Shown; isTiles?: boolean }): JSX.Element {
  if (!value.dice) return <>{value.text}</>;
  if (value.dice.length === 0) return <span>none</span>;
  return <Pieces dice={value.dice} isTiles={isTiles} />;
}

interface Props {
  dice: string[];
  isTiles?: boolean;
  /** The places of those that are picked. */
  picked?: number[];
  onTap?: (place: number) => void;
}

export function Pieces({ dice, isTiles, picked, onTap }: Props): JSX.Element {
  const hasPips = dice.every((die) => Number(die) >= 1 && Number(die) <= PIPPED_SIDES);
  // Words do not fit on a die, and one pool should look alike.
  const hasWords = dice.some((die) => /\p{L}{2}/u.test(die));
  const draw = (value: string): JSX.Element =>
    isTiles || hasWords ? (
      <span class="tile">{value}</span>
    ) : (
      <DrawnDie die={{ value, faces: [], marks: [] }} sides={hasPips ? PIPPED_SIDES : NaN} />
    );
  return (
    <span class="dice pieces">
      {dice.map((value, place) =>
        onTap ? (
          <button key={place} aria-pressed={picked?.includes(place)} onClick={() => onTap(place)}>
            {draw(value)}
          </button>
        ) : (
          draw(value)
        ),
      )}
    </span>
  );
}
