// Frames a job's results. While they are not those of the current request, it says so.

import type { ComponentChildren, JSX } from "preact";
import type { Progress, Request } from "../engine/messages";
import type { Job } from "../engine/use-job";
import { Words } from "./controls";

type AnyJob = Omit<Job<Request>, "last">;

interface Props {
  job: AnyJob;
  /** What is on show is an early part of the answer, and not an old one. */
  isGrowing?: boolean;
  /** What to say if the job has failed. */
  failure: string;
  children: ComponentChildren;
}

const DONE: Record<Exclude<Progress["what"], "budget">, string> = {
  cases: "of the cases solved",
  plays: "of the rolls made",
};

export function Output({ job, isGrowing = false, failure, children }: Props): JSX.Element {
  const { phase } = job;
  const isOver = phase === "failed" || phase === "stopped";
  const outOfDate = children ? " What you see below is out of date." : "";
  return (
    <div class="output" data-phase={phase}>
      <div role="status">
        {phase === "working" && <Working job={job} />}
        {phase === "failed" && (
          <p class="status">
            <span>
              <Words text={failure + outOfDate} />
            </span>
          </p>
        )}
        {phase === "stopped" && (
          <p class="status">
            Stopped.{isGrowing ? " These are the first rolls only." : outOfDate}
            <button onClick={job.retry}>Start again</button>
          </p>
        )}
      </div>
      <div
        class={phase === "done" || isGrowing ? "shown" : "shown is-old"}
        aria-busy={phase === "working"}
        inert={isOver && !isGrowing}
      >
        {children}
      </div>
    </div>
  );
}

function Working({ job }: { job: AnyJob }): JSX.Element {
  const progress = job.progress.value;
  return (
    <p class="status working">
      Working…
      {progress && <Bar progress={progress} />}
      <button onClick={job.stop}>Stop</button>
    </p>
  );
}

function Bar({ progress: { what, share } }: { progress: Progress }): JSX.Element {
  // The budget only bounds the work, so its share does not say how much is left.
  if (what === "budget") return <progress key="unknown" aria-label="Progress" />;
  return (
    <>
      <progress aria-label="Progress" value={share} />
      <span class="aside" aria-hidden="true">
        {Math.floor(100 * share)}% {DONE[what]}
      </span>
    </>
  );
}
