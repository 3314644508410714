// What a check found: for each die the verdict, then the chart, then the evidence.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Chart } from "../charts/Chart";
import { SpreadChart } from "../charts/SpreadChart";
import { mainEngine, type Problem } from "../engine/engine";
import type { Checked, CheckRequest, Hint, Rolls, Verdict } from "../engine/messages";
import { useJob } from "../engine/use-job";
import { Blocks } from "../parts/Blocks";
import { Choice, Switch } from "../parts/controls";
import { Downloads } from "../parts/Downloads";
import { Output } from "../parts/Output";
import { ProblemBox } from "../parts/ProblemBox";
import { change, open, state } from "../state/state";
import { followHint } from "./choices";
import { choose, reading } from "./log";

const SIGNS: Record<Verdict["verdict"], string> = { within: "✓", off: "✕", undecided: "?" };
const TOLERANCES = [0.02, 0.05, 0.1, 0.2, 0.5].map((share): [number, string] => [
  share,
  `${100 * share}%`,
]);

export function Verdicts({ rolls, bytes }: { rolls: Rolls; bytes?: Uint8Array }): JSX.Element {
  const [all, setAll] = useState(false);
  const { tolerance } = state.value;
  const request: CheckRequest = { job: "check", check: { rolls, tolerance, all } };
  const job = useJob(mainEngine, request, { log: bytes });
  const checked = job.problem ? undefined : job.last?.value;
  const isPooled = "log" in rolls && reading.value.pooled;
  return (
    <>
      <Output job={job} failure="There is no verdict yet.">
        {checked && <AllDice checked={checked} />}
      </Output>
      <div aria-live="polite">
        {job.problem && (
          <ProblemBox problem={besideGrid(job.problem)} follow={followHint} retry={job.retry} />
        )}
      </div>
      {(checked?.overview || isPooled) && (
        <div class="toolbar">
          <Switch isOn={isPooled} onChange={(pooled) => choose({ pooled })}>
            Test all the dice as one
          </Switch>
          {!isPooled && (
            <Switch isOn={all} onChange={setAll}>
              Show every die, not only the suspect ones
            </Switch>
          )}
        </div>
      )}
      {all && checked && checked.diceInAll > checked.dice.length && (
        <p class="aside">These are {checked.dice.length} of them. The downloads hold them all.</p>
      )}
      <div class="toolbar">
        <span class="aside">Fair enough is when each face’s chance is off by less than</span>
        <Choice
          label="Tolerance"
          choices={TOLERANCES}
          value={tolerance}
          onChange={(share) => change({ tolerance: share })}
        />
      </div>
      {checked && <Downloads request={request} log={bytes} isReady={job.phase === "done"} />}
    </>
  );
}

/** The grid shows the first rows, and is where a column is picked. */
function besideGrid(problem: Problem): Problem {
  const asksForColumn = ({ changes: [first] }: Hint): boolean =>
    (first?.kind === "column" || first?.kind === "by" || first?.kind === "faces") && !first.value;
  const advice = problem.hints.some(asksForColumn) ? ["you can pick a role above each column"] : [];
  return {
    ...problem,
    note: null,
    help: [...problem.help, ...advice],
    hints: problem.hints.filter((hint) => !asksForColumn(hint)),
  };
}

function AllDice({ checked }: { checked: Checked }): JSX.Element {
  const { reading, warnings, overview, dice, notes } = checked;
  return (
    <>
      {reading && <p class="aside">{reading}</p>}
      {warnings.map((warning) => (
        <p key={warning} class="note">
          {warning}
        </p>
      ))}
      {overview && (
        <>
          <h2>{overview.headline}</h2>
          <SpreadChart spread={overview.chart} />
          <Blocks blocks={overview.blocks} follow={followHint} />
        </>
      )}
      {dice.map((die, index) => (
        <OneDie key={index} die={die} />
      ))}
      {notes.length > 0 && <h3>Notes on the log</h3>}
      {notes.map((note) => (
        <p key={note} class="aside">
          {note}
        </p>
      ))}
    </>
  );
}

function OneDie({ die }: { die: Verdict }): JSX.Element {
  return (
    <article class="checked">
      <div class={`verdict is-${die.verdict}`}>
        <span class="sign" aria-hidden="true">
          {SIGNS[die.verdict]}
        </span>
        <div>
          <h2>{die.headline}</h2>
          <p>{die.title}</p>
        </div>
      </div>
      {die.warnings.map((warning) => (
        <p key={warning} class="note">
          {warning}
        </p>
      ))}
      {die.figures.map((figure, index) => (
        <Chart key={index} figure={figure} />
      ))}
      <p>{die.finding}</p>
      <div class="toolbar">
        <button class="primary" onClick={() => open({ program: die.fitted })}>
          Use the measured die in the editor
        </button>
      </div>
      <details>
        <summary>The counts and the test</summary>
        <Blocks blocks={die.blocks} follow={followHint} />
      </details>
    </article>
  );
}
