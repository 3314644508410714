// Runs the program. A new simulation comes in growing previews, so that its bars are seen to settle.

import { useEffect, useState } from "preact/hooks";
import { mainEngine } from "../engine/engine";
import type { ProgramRequest, Results } from "../engine/messages";
import { type Job, useJob } from "../engine/use-job";
import type { Work } from "../state/drafts";
import { workNumber } from "../state/state";
import { requestOf } from "./request";

const MILLISECONDS_PER_PREVIEW = 130;

export interface ProgramJob extends Job<ProgramRequest> {
  /** The last answer is a preview of the one that is wanted. */
  isGrowing: boolean;
}

interface Previews {
  /** Which run they lead up to. */
  run: string;
  /** `null` once they are over. */
  step: number | null;
  /** The whole request at which they were stopped. */
  stoppedAt?: string;
}

export function useProgramJob(state: Work): ProgramJob {
  const run = JSON.stringify([state.view, state.rolls, state.seed, state.compare]);
  const isStill = state.isTyped || matchMedia("(prefers-reduced-motion: reduce)").matches;
  const firstStep = isStill ? null : 0;
  const [kept, setPreviews] = useState<Previews>();
  const previews = kept?.run === run ? kept : { run, step: firstStep };
  const { step } = previews;

  const job = useJob(mainEngine, requestOf(state, step), { scope: workNumber.value });
  const whole = JSON.stringify(requestOf(state, null));
  const isStopped = previews.stoppedAt === whole;
  const isGrowing = job.phase !== "failed" && wholeOfPreview(job.last) === whole;

  useEffect(() => {
    if (job.phase !== "done" || !isGrowing || isStopped || step === null) return;
    const timer = window.setTimeout(
      () => setPreviews({ run, step: step + 1 }),
      MILLISECONDS_PER_PREVIEW,
    );
    return () => window.clearTimeout(timer);
  }, [job.phase, job.last, isGrowing, isStopped]);

  const betweenPreviews = isStopped ? "stopped" : "working";
  return {
    ...job,
    isGrowing,
    phase: job.phase === "done" && isGrowing ? betweenPreviews : job.phase,
    stop: () => {
      setPreviews({ run, step, stoppedAt: whole });
      job.stop();
    },
    retry: () => {
      setPreviews({ run, step: firstStep });
      job.retry();
    },
  };
}

/** If an answer is a preview: the request for the whole run. */
function wholeOfPreview(last: ProgramJob["last"]): string | undefined {
  if (last?.request.job !== "simulate" || !(last.value as Results).isPreview) return undefined;
  return JSON.stringify({ ...last.request, run: { ...last.request.run, preview: null } });
}
