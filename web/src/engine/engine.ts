// The page's side of a worker: one job at a time, and the newest always wins.

import type * as messages from "./messages";
import type { Progress, Reply, ReplyTo, Request } from "./messages";
import { compile, type EngineKind, kindFor } from "./modules";
import type { FromWorker, ToWorker } from "./worker";

/** After a crash, the same request may work another time. */
export type Problem = messages.Problem & { isCrash?: boolean };

export type Outcome<T> =
  | { kind: "done"; value: T }
  | { kind: "failed"; problem: Problem }
  | { kind: "stopped" };

type Answer<R extends Request> = Promise<Outcome<ReplyTo<R["job"]>>>;

export interface Extras {
  log?: Uint8Array;
  onProgress?: (progress: Progress) => void;
}

interface Job extends Extras {
  request: Request;
  settle: (outcome: Outcome<unknown>) => void;
  asked: number;
}

/** A job that is out of date gets this long to finish, which is cheaper than a new worker. */
const PATIENCE_MILLISECONDS = 30;

const CRASHED = "The engine stopped, most likely because it ran out of memory.";
const NOT_LOADED = "The engine could not be loaded. Its first use must be online, in a recent browser.";

class Runner {
  private worker: Worker | undefined;
  /** The engine that the worker has. */
  private kind: EngineKind = "first";
  private running: Job | undefined;
  private waiting: Job | undefined;
  private patience: number | undefined;

  run<R extends Request>(request: R, extras: Extras = {}): Answer<R> {
    return new Promise((resolve) => {
      this.abandonJobs();
      const settle = (outcome: Outcome<unknown>): void => resolve(outcome as Outcome<ReplyTo<R["job"]>>);
this.waiting = { request, ...extras, settle, asked: performance.now() };
      if (!this.running) {
        void this.startNext();
      } else if (sharesSolution(this.running.request, request)) {
        this.endPatience();
      } else {
        this.patience ??= window.setTimeout(() => this.replaceWorker(), PATIENCE_MILLISECONDS);
      }
    });
  }

  stop(): void {
    this.abandonJobs();
    if (this.running) this.replaceWorker();
  }

  get hasStarted(): boolean {
    return this.worker !== undefined;
  }

  close(): void {
    this.abandonJobs();
    this.replaceWorker();
  }

  private abandonJobs(): void {
    this.running?.settle({ kind: "stopped" });
    this.waiting?.settle({ kind: "stopped" });
    this.waiting = undefined;
  }

  private replaceWorker(): void {
    this.worker?.terminate();
    this.worker = undefined;
    void this.startNext();
  }

  private endPatience(): void {
    window.clearTimeout(this.patience);
    this.patience = undefined;
  }

  private async startNext(): Promise<void> {
    this.endPatience();
    const job = this.waiting;
    this.running = job;
    this.waiting = undefined;
    if (!job) return;

    const kind = kindFor(job.request);
    if (kind !== this.kind) {
      this.worker?.terminate();
      this.worker = undefined;
      this.kind = kind;
    }
    const worker = (this.worker ??= this.newWorker());
    try {
      const module = await compile(kind);
      const log = job.log ?? new Uint8Array();
      const message: ToWorker = { kind, module, request: JSON.stringify(job.request), log };
      if (this.running === job) worker.postMessage(message);
    } catch {
      this.crash(worker, NOT_LOADED);
    }
  }

  private newWorker(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.receive(worker, data);
    worker.onerror = () => this.crash(worker, NOT_LOADED);
    return worker;
  }

  private receive(worker: Worker, message: FromWorker): void {
    if (worker !== this.worker) return;
    switch (message.kind) {
      case "alive":
        void navigator.locks.request(message.lock, () => this.crash(worker, CRASHED));
        break;
      case "progress":
        this.running?.onProgress?.(message.progress);
        break;
      case "reply":
        if (this.running) finish(this.running, message.json);
        void this.startNext();
        break;
      case "crash":
        this.crash(worker, CRASHED);
    }
  }

  private crash(worker: Worker, message: string): void {
    if (worker !== this.worker) return;
    const nowhere = { note: null, setting: null, range: null, field: null };
    const problem = { message, help: [], rewrites: [], hints: [], ...nowhere, isCrash: true };
    this.running?.settle({ kind: "failed", problem });
    this.replaceWorker();
  }
}

/** Both need the same solved game, which would be lost with the worker. */
function sharesSolution(running: Request, next: Request): boolean {
  const game = (request: Request): string | undefined =>
    request.job === "strategy" || request.job === "play" ? JSON.stringify(request.source) : undefined;
  return game(running) !== undefined && game(running) === game(next);
}

function finish({ request, asked, settle }: Job, json: string): void {
  const reply = JSON.parse(json) as Reply;
  // For the benchmark, and for the browser's profiler.
  performance.clearMeasures(request.job);
  performance.measure(request.job, { start: asked });
  if (reply.job === "failed") settle({ kind: "failed", problem: reply.value });
  else if (reply.job === request.job) settle({ kind: "done", value: reply.value });
  else throw new Error(`The engine answered ${request.job} with ${reply.job}`);
}

export class Engine {
  private runner = new Runner();

  /** Runs a request in place of any earlier one, whose outcome is then "stopped". */
  run<R extends Request>(request: R, extras?: Extras): Answer<R> {
    return this.runner.run(request, extras);
  }

  /** Runs a request that later ones leave alone. It takes the worker, which has the results. */
  runToEnd<R extends Request>(request: R, extras?: Extras): { outcome: Answer<R>; stop: () => void } {
    const [own, spare] = [this.runner, new Runner()];
    this.runner = spare;
    const outcome = own.run(request, extras).finally(() => {
      if (this.runner === spare && !spare.hasStarted) this.runner = own;
      else own.close();
    });
    return { outcome, stop: () => own.stop() };
  }

  stop(): void {
    this.runner.stop();
  }
}

/** For the results on show. */
export const mainEngine = new Engine();
/** For small questions that must not wait behind those. */
export const sideEngine = new Engine();
