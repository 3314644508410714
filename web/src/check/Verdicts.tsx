// What a check found: for each die the verdict, then the chart, then the evidence.

import type { JSX } from "preact";
import { Chart } from "../charts/Chart";
import { SpreadChart } from "../charts/SpreadChart";
import { mainEngine } from "../engine/engine";
import type { CheckRequest, Checked, Verdict } from "../engine/messages";
import { useJob } from "../engine/use-job";
import { Blocks } from "../parts/Blocks";
import { Switch } from "../parts/controls";
import { Downloads } from "../parts/Downloads";
import { Output } from "../parts/Output";
import { HintButton, ProblemBox } from "../parts/ProblemBox";
import { open } from "../state/state";
import { followHint, read, reading } from "./log";

const SIGNS: Record<Verdict["verdict"], string> = { within: "✓", off: "✕", undecided: "?" };

export function Verdicts({
  request,
  log,
}: {
  request: CheckRequest;
  log?: Uint8Array;
}): JSX.Element {
  const job = useJob(mainEngine, request, log);
  const checked = job.problem ? undefined : job.last?.value;
  return (
    <>
      <Output job={job} failure="There is no verdict yet.">
        {checked && <AllDice checked={checked} />}
      </Output>
      <div aria-live="polite">
        {job.problem && <ProblemBox problem={job.problem} follow={followHint} retry={job.retry} />}
      </div>
      {checked && <Downloads request={request} log={log} isReady={job.phase === "done"} />}
    </>
  );
}

function AllDice({ checked }: { checked: Checked }): JSX.Element {
  const { overview, dice, diceInAll, notes, hints } = checked;
  // The die and pooling have controls of their own.
  const offers = hints.filter(({ changes }) => ["by", "sheet"].includes(changes[0]?.kind ?? ""));
  return (
    <>
      {overview && <Overview overview={overview} />}
      {reading.value.all && diceInAll > dice.length && (
        <p class="aside">Here are {dice.length} of them. The downloads hold them all.</p>
      )}
      {dice.map((die, index) => (
        <OneDie key={index} die={die} />
      ))}
      {notes.length > 0 && <h3>How the log was read</h3>}
      {notes.map((note) => (
        <p key={note} class="aside">
          {note}
        </p>
      ))}
      {offers.map((hint, index) => (
        <HintButton key={index} hint={hint} follow={followHint} />
      ))}
    </>
  );
}

function Overview({ overview }: { overview: NonNullable<Checked["overview"]> }): JSX.Element {
  return (
    <>
      <h2>{overview.headline}</h2>
      <SpreadChart spread={overview.chart} />
      <Blocks blocks={overview.blocks} follow={followHint} />
      <Switch isOn={reading.value.all} onChange={(all) => read({ all })}>
        Show every die, not only the suspect ones
      </Switch>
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
