// The editor beside the odds, a roll, a simulation or the best play of its program.

import type { JSX } from "preact";
import { Editor, focusEditor } from "../editor/Editor";
import { Language } from "../editor/Language";
import { Settings } from "../editor/Settings";
import type { BestPlay, Problem, Results, Rewrite, Rolled, Round } from "../engine/messages";
import { capitalized } from "../parts/controls";
import { Downloads } from "../parts/Downloads";
import { Output } from "../parts/Output";
import { ProblemBox } from "../parts/ProblemBox";
import { DEFAULTS } from "../state/link";
import { change, edit, state, workNumber } from "../state/state";
import { Advice, PositionBar } from "../strategy/Advice";
import { Game } from "../strategy/Game";
import { followHint, requestOf, sourceOf } from "./request";
import { Report } from "./Report";
import { History, Plays } from "./Roll";
import { OddsBar, RollForm, SimulateBar } from "./toolbars";
import { type ProgramJob, useProgramJob } from "./use-program-job";

export function ProgramView(): JSX.Element {
  const current = state.value;
  const { view, program } = current;
  const job = useProgramJob(current);
  const isEmpty = program.trim() === "";
  const field = job.problem?.field;
  const problem = isEmpty || field ? undefined : job.problem;
  const isFailed = job.phase === "failed";

  const rewrite = ({ range, replacement }: Rewrite): void => {
    // An offer for an earlier text would land in the wrong place.
    if (!isFailed) return;
    edit({ program: program.slice(0, range.from) + replacement + program.slice(range.to) });
    focusEditor();
  };
  return (
    <>
      <section class="input card" aria-label="Editor">
        {/* Undo must not bring one draft's text into another. */}
        <Editor key={workNumber.value} program={program} problem={isFailed ? problem : undefined} />
        <div aria-live="polite">
          {problem && (
            <ProblemBox problem={problem} follow={followHint} retry={job.retry} rewrite={rewrite} />
          )}
        </div>
        <Language problem={isFailed ? problem : undefined} />
        <Settings source={sourceOf(current)} faulty={problem?.setting} />
        <Limits />
      </section>
      <section class="results card" aria-label="Results">
        {view === "odds" && <OddsBar />}
        {view === "roll" && <RollForm faulty={field ?? undefined} />}
        {view === "simulate" && <SimulateBar faulty={field ?? undefined} />}
        {view === "strategy" && <PositionBar variables={variablesOf(job)} />}
        <Output job={job} isGrowing={job.isGrowing} failure={failure(job.problem, isEmpty)}>
          {!isEmpty && job.last?.request.job === view && <Answer last={job.last} />}
        </Output>
        {view !== "play" && (
          <Downloads request={requestOf(current, null)} isReady={job.phase === "done"} />
        )}
        {view === "roll" && (
          <History rolled={job.phase === "done" ? (job.last?.value as Rolled) : undefined} />
        )}
      </section>
    </>
  );
}

function failure(problem: Problem | undefined, isEmpty: boolean): string {
  if (isEmpty) return "Type a roll, or pick an example.";
  if (problem?.field) return `${capitalized(problem.message)}.`;
  return "There is a problem: see the message under the program.";
}

function Answer({ last }: { last: NonNullable<ProgramJob["last"]> }): JSX.Element {
  if (last.request.job === "roll") return <Plays rolled={last.value as Rolled} />;
  if (last.request.job === "strategy") return <Advice best={last.value as BestPlay} />;
  if (last.request.job === "play") {
    return <Game round={last.value as Round} moves={last.request.moves} />;
  }
  return <Report results={last.value as Results} />;
}

function variablesOf({ last }: ProgramJob): BestPlay["variables"] {
  return last?.request.job === "strategy" ? (last.value as BestPlay).variables : [];
}

/** The limits that a hint or a link has changed, with the way back. */
function Limits(): JSX.Element | null {
  const { budget, tail } = state.value;
  if (budget === DEFAULTS.budget && tail === DEFAULTS.tail) return null;
  return (
    <p class="limits aside">
      Budget ×{budget}, tail {tail.toExponential()}
      <button onClick={() => change({ budget: DEFAULTS.budget, tail: DEFAULTS.tail })}>
        Use the usual limits
      </button>
    </p>
  );
}
