// Is this die fair? Takes a log or tapped rolls, and shows the verdict.

import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { change, state } from "../state/state";
import { bytes, files, hasLog, logNumber, reading, setFiles } from "./log";
import { LogInput } from "./LogInput";
import { noteTapping, tally } from "./tallies";
import { Tapper } from "./Tapper";
import { Verdicts } from "./Verdicts";

export function CheckView(): JSX.Element {
  const { taps: isTapping } = state.value;
  useEffect(acceptDroppedFiles, []);
  useEffect(() => noteTapping(isTapping), [isTapping]);
  return (
    <>
      <section class="input card padded" aria-label="Is this die fair?">
        {isTapping ? <Tapper /> : <LogInput />}
      </section>
      <section class="results card" aria-label="Results">
        {isTapping ? <OfTally /> : <OfLog />}
      </section>
    </>
  );
}

function OfTally(): JSX.Element {
  const tapped = tally.value;
  return tapped.rolls.length > 0 ? <Verdicts key={tapped.id} rolls={{ tapped }} /> : <NoRolls />;
}

function OfLog(): JSX.Element {
  if (!hasLog.value) return <NoRolls />;
  const log = { reading: reading.value, files: files.value?.sizes ?? [] };
  return <Verdicts key={logNumber.value} rolls={{ log }} bytes={bytes.value} />;
}

function NoRolls(): JSX.Element {
  return (
    <div class="empty">
      <h2>No rolls yet</h2>
      <p>
        Roll a real die and record what it shows. The verdict appears here, and firms up as the
        rolls add up.
      </p>
      <p class="aside">
        A badly loaded d6 shows within a few hundred rolls. To prove one fair takes thousands.
      </p>
    </div>
  );
}

/** Files may be dropped anywhere on the page. Returns what ends that. */
function acceptDroppedFiles(): () => void {
  const listening = new AbortController();
  const allow = (event: DragEvent): void => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  };
  const drop = (event: DragEvent): void => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    change({ taps: false });
    void setFiles([...event.dataTransfer.files]);
  };
  window.addEventListener("dragover", allow, { signal: listening.signal });
  window.addEventListener("drop", drop, { signal: listening.signal });
  return () => listening.abort();
}
