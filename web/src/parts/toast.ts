// Says what has just happened, perhaps with a way to take it back.

import { signal } from "@preact/signals";

interface Action {
  label: string;
  /** For a screen reader, if the label says too little by itself. */
  spoken?: string;
  run: () => void;
  /** It takes the place of an earlier message on the same topic. */
  topic?: string;
  /** It is the only way back, so it stays until it is dismissed. */
  isLasting?: boolean;
}

export interface Toast {
  text: string;
  action?: Action;
}

/** The oldest first. */
export const toasts = signal<Toast[]>([]);

const MILLISECONDS_TO_READ = 10_000;

export function announce(text: string, action?: Action): Toast {
  const toast = { text, action };
  if (action?.topic) dismissTopic(action.topic);
  // A pile of messages would cover a phone, so one that passes takes the place of the last.
  const others = toasts.value.filter((it) => action?.isLasting || it.action?.isLasting);
  toasts.value = [...others, toast];
  if (!action?.isLasting) window.setTimeout(() => dismiss(toast), MILLISECONDS_TO_READ);
  return toast;
}

/** What takes back each deletion that a message stands for, the latest first. */
const undoings = new WeakMap<Toast, (() => void)[]>();

/** Deletions of one kind share a message, whose Undo takes them all back. */
export function announceDeletion(kind: "drafts" | "dice", name: string, undo: () => void): void {
  const earlier = toasts.value.find(({ action }) => action?.topic === kind);
  const all = [undo, ...((earlier && undoings.get(earlier)) ?? [])];
  const text = `Deleted ${all.length === 1 ? `“${name}”` : `${all.length} ${kind}`}.`;
  const run = (): void => all.forEach((each) => each());
  const action = { label: "Undo", spoken: "Undo the deletion", run, topic: kind, isLasting: true };
  undoings.set(announce(text, action), all);
}

export function dismissTopic(topic: string): void {
  toasts.value = toasts.value.filter(({ action }) => action?.topic !== topic);
}

export function dismiss(toast: Toast): void {
  toasts.value = toasts.value.filter((other) => other !== toast);
}
