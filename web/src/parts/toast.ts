// Says what has just happened, perhaps with a way to take it back.

import { signal } from "@preact/signals";

interface Action {
  label: string;
  run: () => void;
  /** It takes the place of an earlier message on the same topic. */
  topic?: string;
  /** It is the only way back, so it stays until it is dismissed or many have followed. */
  isLasting?: boolean;
}

export interface Toast {
  text: string;
  action?: Action;
}

/** The oldest first. */
export const toasts = signal<Toast[]>([]);

const MOST_TOASTS = 3;
const MILLISECONDS_TO_READ = 10_000;

export function announce(text: string, action?: Action): Toast {
  const toast = { text, action };
  const others = toasts.value.filter((it) => !action?.topic || it.action?.topic !== action.topic);
  toasts.value = [...others, toast].slice(-MOST_TOASTS);
  if (!action?.isLasting) window.setTimeout(() => dismiss(toast), MILLISECONDS_TO_READ);
  return toast;
}

export function announceDeletion(name: string, undo: () => void): void {
  announce(`Deleted “${name}”.`, { label: "Undo the deletion", run: undo, isLasting: true });
}

export function dismiss(toast: Toast): void {
  toasts.value = toasts.value.filter((other) => other !== toast);
}
