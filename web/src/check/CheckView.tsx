// Is this die fair? Takes a log or tapped rolls, and shows the verdict.

import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Check } from "../engine/messages";
import { Choice } from "../parts/controls";
import { change, state } from "../state/state";
import { tallies } from "../state/storage";
import { log, reading, setFile } from "./log";
import { LogInput } from "./LogInput";
import { Tapper, tapsOf } from "./Tapper";
import { Verdicts } from "./Verdicts";

const WAYS: [boolean, string][] = [
  [false, "Paste or drop a log"],
  [true, "Tap as you roll"],
];
const TOLERANCES = [0.02, 0.05, 0.1, 0.2, 0.5].map((share): [number, string] => [
  share,
  `${100 * share}%`,
]);

export function CheckView(): JSX.Element {
  const { taps: isTapping, tolerance } = state.value;
  useEffect(acceptDroppedFiles, []);

  const check: Check = { ...reading.value, tolerance, taps: null };
  if (isTapping) {
    check.die = tallies.value.die;
    check.taps = tapsOf(tallies.value);
  }
  const { bytes, text, fileName } = log.value;
  const hasRolls = check.taps
    ? check.taps.length > 0
    : fileName !== undefined || text.trim() !== "";
  return (
    <>
      <section class="input card padded" aria-labelledby="check">
        <h2 id="check">Is this die fair?</h2>
        <Choice
          label="How to give the rolls"
          choices={WAYS}
          value={isTapping}
          onChange={(taps) => change({ taps })}
        />
        {isTapping ? <Tapper /> : <LogInput />}
        <p class="aside">
          Fair enough means that each face’s chance is within this share of its ideal:
        </p>
        <Choice
          label="Tolerance"
          choices={TOLERANCES}
          value={tolerance}
          onChange={(share) => change({ tolerance: share })}
        />
      </section>
      <section class="results card" aria-label="Results">
        {hasRolls ? (
          <Verdicts
            key={isTapping}
            request={{ job: "check", check }}
            log={isTapping ? undefined : bytes}
          />
        ) : (
          <div class="empty">
            <h2>No rolls yet</h2>
            <p>
              Roll a real die and record what it shows. The verdict appears here, and firms up as
              the rolls add up.
            </p>
            <p class="aside">
              A badly loaded d6 shows within a few hundred rolls. To prove one fair takes thousands.
            </p>
          </div>
        )}
      </section>
    </>
  );
}

/** A file may be dropped anywhere on the page. Returns what ends that. */
function acceptDroppedFiles(): () => void {
  const listening = new AbortController();
  const allow = (event: DragEvent): void => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  };
  const drop = (event: DragEvent): void => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    change({ taps: false });
    void setFile(file);
  };
  window.addEventListener("dragover", allow, { signal: listening.signal });
  window.addEventListener("drop", drop, { signal: listening.signal });
  return () => listening.abort();
}
