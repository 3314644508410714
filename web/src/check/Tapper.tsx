// A button for each face, to tap while rolling a real die. Each die keeps a tally of its own.

import type { JSX } from "preact";
import { sideEngine } from "../engine/engine";
import { useJob } from "../engine/use-job";
import { capitalized, Words } from "../parts/controls";
import { changeTallies, type Tallies, tallies } from "../state/storage";

const COMMON_DICE = ["d4", "d6", "d8", "d10", "d12", "d20"];
const LAST_SHOWN = 12;

export function tapsOf({ die, rolls }: Tallies): string[] {
  return new Map(rolls).get(die.trim()) ?? [];
}

function changeTaps(change: (taps: string[]) => string[]): void {
  changeTallies((before) => {
    const rolls = new Map(before.rolls).set(before.die.trim(), change(tapsOf(before)));
    return { ...before, rolls: [...rolls].filter(([, taps]) => taps.length > 0) };
  });
}

function chooseDie(die: string): void {
  changeTallies((before) => ({ ...before, die }));
}

export function Tapper(): JSX.Element {
  const { die, rolls } = tallies.value;
  const taps = tapsOf(tallies.value);
  const job = useJob(sideEngine, { job: "faces", die });
  const startOver = (): void => {
    if (window.confirm(`Delete all ${taps.length} rolls of ${die}?`)) changeTaps(() => []);
  };
  return (
    <>
      <div class="chips" role="group" aria-label="Dice">
        {[...new Set([...COMMON_DICE, ...rolls.map(([name]) => name)])].map((name) => (
          <button key={name} aria-pressed={name === die} onClick={() => chooseDie(name)}>
            {name}
          </button>
        ))}
      </div>
      <label class="field">
        Die
        <input
          value={die}
          autocomplete="off"
          autocapitalize="off"
          onInput={(event) => chooseDie(event.currentTarget.value)}
        />
      </label>
      {job.problem && (
        <p class="notice is-bad" role="alert">
          <Words text={capitalized(job.problem.message)} />
        </p>
      )}
      <div class="faces" role="group" aria-label="Faces">
        {!job.problem &&
          job.last?.value.map((face) => (
            <button
              key={face}
              aria-label={`Rolled ${face}`}
              disabled={job.phase !== "done"}
              onClick={() => changeTaps((before) => [...before, face])}
            >
              <b>{face}</b>
              <small>{taps.filter((tap) => tap === face).length}</small>
            </button>
          ))}
      </div>
      <p class="aside" role="status">
        {taps.length === 1 ? "1 roll" : `${taps.length} rolls`}
        {taps.length > 0 && `, ending in ${taps.slice(-LAST_SHOWN).join(" ")}`}
      </p>
      <div class="toolbar">
        <button
          disabled={taps.length === 0}
          onClick={() => changeTaps((before) => before.slice(0, -1))}
        >
          Undo
        </button>
        <button disabled={taps.length === 0} onClick={startOver}>
          Start over
        </button>
      </div>
    </>
  );
}
