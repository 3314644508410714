// Keeps a component's result in step with its request.

import { type Signal, useSignal } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Engine, Outcome, Problem } from "./engine";
import type { Progress, ReplyTo, Request } from "./messages";

export interface Job<R extends Request> {
  phase: "working" | "done" | "failed" | "stopped";
  /** The last answer. Unless the phase is "done", it is to an earlier request. */
  last?: { request: R; value: ReplyTo<R["job"]> };
  /** The last problem. It stays for a moment of the next request, so that typing does not flicker. */
  problem?: Problem;
  progress: Signal<Progress | undefined>;
  stop: () => void;
  retry: () => void;
}

interface Settled<R extends Request> {
  key: string;
  scope?: number;
  log?: Uint8Array;
  outcome: Outcome<ReplyTo<R["job"]>>;
  last?: { request: R; value: ReplyTo<R["job"]> };
}

interface Options {
  log?: Uint8Array;
  /** An outcome is never shown in another scope, even as out of date. */
  scope?: number;
}

const MILLISECONDS_OF_OLD_PROBLEM = 150;

export function useJob<R extends Request>(engine: Engine, request: R, { log, scope }: Options = {}): Job<R> {
  const [attempt, setAttempt] = useState(0);
  const [latest, setSettled] = useState<Settled<R>>();
  const [outdated, setOutdated] = useState<Settled<R>>();
  const progress = useSignal<Progress>();
  const key = JSON.stringify([attempt, scope, request]);
  const settled = latest?.scope === scope ? latest : undefined;

  useLayoutEffect(() => {
    let isWanted = true;
    progress.value = undefined;
    const onProgress = (update: Progress): void => {
      if (isWanted) progress.value = update;
    };
    void engine.run(request, { log, onProgress }).then((outcome) => {
      if (!isWanted) return;
      const answer = outcome.kind === "done" ? { request, value: outcome.value } : undefined;
      setSettled((before) => {
        const last = answer ?? (before?.scope === scope ? before?.last : undefined);
        return { key, scope, log, outcome, last };
      });
    });
    return () => {
      isWanted = false;
    };
  }, [key, log]);

  // Work that nothing will show should not go on.
  useLayoutEffect(() => () => engine.stop(), []);

  const isCurrent = settled?.key === key && settled.log === log;
  useLayoutEffect(() => {
    if (isCurrent) return;
    const timer = window.setTimeout(() => setOutdated(settled), MILLISECONDS_OF_OLD_PROBLEM);
    return () => window.clearTimeout(timer);
  }, [isCurrent, settled]);

  const hasProblem = isCurrent || settled !== outdated;
  return {
    phase: isCurrent ? settled.outcome.kind : "working",
    last: settled?.last,
    problem: hasProblem && settled?.outcome.kind === "failed" ? settled.outcome.problem : undefined,
    progress,
    stop: () => engine.stop(),
    retry: () => setAttempt(attempt + 1),
  };
}
