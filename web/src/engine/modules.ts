// The two engines. The whole one can also check dice, and is too large for a first visit.

import firstUrl from "../../engine/pkg/astragal_engine_bg.wasm?url";
import wholeUrl from "../../engine/pkg/whole_engine_bg.wasm?url";
import type { Request } from "./messages";

export type EngineKind = "first" | "whole";

const compiled = new Map<EngineKind, Promise<WebAssembly.Module>>();

export function kindFor(request: Request): EngineKind {
  if (request.job === "file") return kindFor(request.of);
  return ["faces", "preview", "check", "taps"].includes(request.job) ? "whole" : "first";
}

/** Compiled once, so that a new worker starts at once. */
export function compile(kind: EngineKind): Promise<WebAssembly.Module> {
  const module = compiled.get(kind) ?? load(kind);
  compiled.set(kind, module);
  module.catch(() => compiled.delete(kind));
  return module;
}

async function load(kind: EngineKind): Promise<WebAssembly.Module> {
  // The service worker keeps the first. It may not be in charge yet when the whole one is fetched.
  const cache = kind === "whole" ? await openCache() : undefined;
  const url = kind === "whole" ? wholeUrl : firstUrl;
  const kept = await cache?.match(url);
  const bytes = await (kept ?? (await fetch(url))).arrayBuffer();
  // Not as a stream, since that needs a host that knows the type of a .wasm file.
  const module = await WebAssembly.compile(bytes);
  // A full storage only costs offline use.
  if (cache && !kept) await keepOnly(cache, url, bytes).catch(() => undefined);
  return module;
}

/** There is none without HTTPS, or where the browser refuses storage. */
async function openCache(): Promise<Cache | undefined> {
  try {
    return await caches.open(`astragal.engine ${new URL(".", location.href).pathname}`);
  } catch {
    return undefined;
  }
}

async function keepOnly(cache: Cache, url: string, bytes: ArrayBuffer): Promise<void> {
  for (const older of await cache.keys()) await cache.delete(older);
  await cache.put(url, new Response(bytes));
}
