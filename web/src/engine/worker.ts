// Runs the engine off the page's thread. The page stops a job by ending this worker.

import * as first from "../../engine/pkg/astragal_engine";
import * as whole from "../../engine/pkg/whole_engine";
import type { Progress } from "./messages";
import type { EngineKind } from "./modules";

export interface ToWorker {
  kind: EngineKind;
  module: WebAssembly.Module;
  request: string;
  log: Uint8Array;
}

export type FromWorker =
  | { kind: "alive"; lock: string }
  | { kind: "progress"; progress: Progress }
  | { kind: "reply"; json: string }
  | { kind: "crash" };

const MILLISECONDS_PER_REPORT = 80;

let engine: first.Engine | undefined;
let lastReport = 0;

function send(message: FromWorker): void {
  self.postMessage(message);
}

function reportProgress(what: Progress["what"], share: number): void {
  if (performance.now() - lastReport < MILLISECONDS_PER_REPORT) return;
  lastReport = performance.now();
  send({ kind: "progress", progress: { what, share } });
}
Object.assign(self, { reportProgress });

self.onmessage = ({ data }: MessageEvent<ToWorker>) => {
  lastReport = performance.now();
  try {
    const { initSync, Engine } = data.kind === "whole" ? whole : first;
    initSync({ module: data.module });
    engine ??= new Engine();
    send({ kind: "reply", json: engine.answer(data.request, data.log) });
  } catch {
    send({ kind: "crash" });
  }
};

// No event says that a worker has died, but its locks are then released. They need a secure page.
if ("locks" in navigator) {
  const lock = crypto.randomUUID();
  void navigator.locks.request(lock, () => {
    send({ kind: "alive", lock });
    return new Promise(() => {});
  });
}
