// Two tabs may show one piece of work. They share its content, and each has its own view of it.

import type { Work } from "./drafts";
import { weightsIn } from "./weights";

const SHARED = [
  "name",
  "changed",
  "program",
  "anyDice",
  "notAnyDice",
  "copies",
  "settings",
  "history",
  "game",
] as const;

function differ(own: Work, stored: Work, part: keyof Work): boolean {
  return JSON.stringify(own[part]) !== JSON.stringify(stored[part]);
}

/** This tab's work with what another has stored. It is the same object if there is no news. */
export function caughtUp(own: Work, stored: Work): Work {
  const news = SHARED.filter((part) => differ(own, stored, part));
  if (news.length === 0) return own;
  const next: Work = { ...own, ...Object.fromEntries(news.map((part) => [part, stored[part]])) };
  // What this tab shows of a new text was not thrown, so it must stay out of the history.
  if (news.includes("changed")) next.isTyped = true;
  if (next.view === "play" && next.game) next.seed = next.game.seed;
  if (news.includes("program")) {
    next.weights = stored.weights;
    if (next.view === "die" && !weightsIn(next.program)) next.view = "odds";
  }
  return next;
}

/** Whether these changes rest on something that another tab has changed meanwhile. */
export function clashes(own: Work, stored: Work, changes: Partial<Work>): boolean {
  const parts = ["changed", "history", "game"] as const;
  return parts.some((part) => part in changes && differ(own, stored, part));
}
