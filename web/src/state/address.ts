// Keeps the address, and the browser's history, in step with the work on show.

import * as v from "valibot";
import { STORED, type Stored, toStored, type Work } from "./drafts";
import { withCopies } from "./imports";
import { toLink } from "./link";

/** Safari refuses a page that changes its address more than 100 times in 10 seconds. */
const MILLISECONDS_PER_ADDRESS = 150;
/** Browsers refuse a very long address, or fail on it later. The work is stored all the same. */
const LONGEST_ADDRESS = 60_000;

let timer: number | undefined;
let waiting: Work | undefined;

/** The work of the current entry of the history, unless it is a link that has just been opened. */
export function workInEntry(): Stored | undefined {
  const entry = v.safeParse(STORED, history.state);
  return entry.success ? entry.output : undefined;
}

export function replaceAddress(work: Work): void {
  waiting = work;
  if (timer !== undefined) return;
  flush();
  timer = window.setTimeout(() => {
    timer = undefined;
    if (waiting) replaceAddress(waiting);
  }, MILLISECONDS_PER_ADDRESS);
}

export function pushAddress(work: Work): void {
  flush();
  write("pushState", work);
}

/** What was waiting belongs to an entry that has been left. */
export function forgetAddress(): void {
  waiting = undefined;
}

function flush(): void {
  if (waiting) write("replaceState", waiting);
  waiting = undefined;
}

function write(method: "pushState" | "replaceState", work: Work): void {
  // Only the address gets copies of the user's drafts. The entry goes on to follow those.
  const link = toLink(withCopies(work));
  const fragment = link.length <= LONGEST_ADDRESS ? `#${link}` : "";
  try {
    history[method](toStored(work), "", location.pathname + location.search + fragment);
  } catch {
    // A stale address is better than a page that has stopped.
  }
}
