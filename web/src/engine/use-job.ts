// Keeps a component's result in step with its request.

import { type Signal, useSignal } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Engine, Outcome, Problem } from "./engine";
import type { Progress, ReplyTo, Request } from "./messages";

export interface Job<R extends Request> {
  phase: "working" | "done" | "failed" | "stopped";
  /** The last answer. Unless the phase is "done", it is to an earlier request. */
  last?: { request: R; value: ReplyTo<R["job"]> };
  /** The last problem, until a later request has an outcome. */
  problem?: Problem;
  progress: Signal<Progress | undefined>;
  stop: () => void;
  retry: () => void;
}

interface Settled<R extends Request> {
  key: string;
  log?: Uint8Array;
  outcome: Outcome<ReplyTo<R["job"]>>;
  last?: { request: R; value: ReplyTo<R["job"]> };
}

export function useJob<R extends Request>(engine: Engine, request: R, log?: Uint8Array): Job<R> {
  const [attempt, setAttempt] = useState(0);
  const [settled, setSettled] = useState<Settled<R>>();
  const progress = useSignal<Progress>();
  const key = JSON.stringify([attempt, request]);

  useLayoutEffect(() => {
    let isWanted = true;
    progress.value = undefined;
    const onProgress = (update: Progress): void => {
      if (isWanted) progress.value = update;
    };
    void engine.run(request, { log, onProgress }).then((outcome) => {
      if (!isWanted) return;
      const answer = outcome.kind === "done" ? { request, value: outcome.value } : undefined;
      setSettled((before) => ({ key, log, outcome, last: answer ?? before?.last }));
    });
    return () => {
      isWanted = false;
    };
  }, [key, log]);

  // Work that nothing will show should not go on.
  useLayoutEffect(() => () => engine.stop(), []);

  const isCurrent = settled?.key === key && settled.log === log;
  return {
    phase: isCurrent ? settled.outcome.kind : "working",
    last: settled?.last,
    problem: settled?.outcome.kind === "failed" ? settled.outcome.problem : undefined,
    progress,
    stop: () => engine.stop(),
    retry: () => setAttempt(attempt + 1),
  };
}
