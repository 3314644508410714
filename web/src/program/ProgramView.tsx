// The editor beside the odds, a roll, a simulation or the best play of its program.

import type { JSX } from "preact";
import { ProgramCard } from "../editor/ProgramCard";
import type { Advised, Problem, Results, Rolled, Round } from "../engine/messages";
import { waitFor } from "../examples/examples";
import { capitalized } from "../parts/controls";
import { Downloads } from "../parts/Downloads";
import { Output } from "../parts/Output";
import { editorNumber, state, workNumber } from "../state/state";
import { Advice } from "../strategy/Advice";
import { Game } from "../strategy/Game";
import { GamePicker, lacksChoices } from "../strategy/GamePicker";
import { History } from "./History";
import { requestOf } from "./request";
import { Report } from "./Report";
import { Plays } from "./Roll";
import { OddsBar, RollBar, SimulateBar } from "./toolbars";
import { type ProgramJob, useProgramJob } from "./use-program-job";

export function ProgramView(): JSX.Element {
  const job = useProgramJob(state.value);
  const needsGame = lacksChoices(state.value);
  const isEmpty = state.value.program.trim() === "";
  const problem = isEmpty || needsGame || job.problem?.field ? undefined : job.problem;
  return (
    <>
      {/* Undo must not bring one draft's text into another. */}
      <ProgramCard
        key={`editor ${editorNumber.value}`}
        problem={problem}
        isCurrent={job.phase === "failed"}
        retry={job.retry}
      />
      {needsGame ? (
        <GamePicker />
      ) : (
        <AnswerCard key={workNumber.value} job={job} isEmpty={isEmpty} />
      )}
    </>
  );
}

function AnswerCard({ job, isEmpty }: { job: ProgramJob; isEmpty: boolean }): JSX.Element {
  const { view } = state.value;
  const { problem } = job;
  const isDone = job.phase === "done";
  const wait = job.phase === "working" && !job.last && waitFor(state.value);
  return (
    <section class="results card" aria-label="Results">
      {view === "odds" && <OddsBar problem={problem} />}
      {view === "roll" && <RollBar problem={problem} />}
      {view === "simulate" && <SimulateBar problem={problem} />}
      <Output job={job} isGrowing={job.isGrowing} failure={failure(problem, isEmpty)}>
        {!isEmpty && job.last?.request.job === view && <Answer last={job.last} />}
      </Output>
      {wait && <p class="note">{wait}</p>}
      {view === "roll" && <History rolled={isDone ? (job.last?.value as Rolled) : undefined} />}
      {view !== "play" && <Downloads request={requestOf(state.value, null)} isReady={isDone} />}
    </section>
  );
}

function failure(problem: Problem | undefined, isEmpty: boolean): string {
  if (isEmpty) return "Type a roll, or pick an example.";
  if (problem?.field) return `${capitalized(problem.message)}.`;
  return "There is a problem: see the message under the program.";
}

function Answer({ last }: { last: NonNullable<ProgramJob["last"]> }): JSX.Element {
  if (last.request.job === "roll") return <Plays rolled={last.value as Rolled} />;
  if (last.request.job === "strategy") return <Advice advised={last.value as Advised} />;
  if (last.request.job === "play") {
    return <Game round={last.value as Round} moves={last.request.moves} />;
  }
  return <Report results={last.value as Results} />;
}
