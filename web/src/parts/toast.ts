// What has just happened, with a way to take it back.

import { signal } from "@preact/signals";

export interface Toast {
  text: string;
  undo?: () => void;
}

/** The oldest first. One that can be undone stays until it is dismissed, or many have followed. */
export const toasts = signal<Toast[]>([]);

const MOST_TOASTS = 3;
const MILLISECONDS_TO_READ = 10_000;

export function announce(text: string, undo?: () => void): void {
  const toast = { text, undo };
  toasts.value = [...toasts.value, toast].slice(-MOST_TOASTS);
  if (!undo) window.setTimeout(() => dismiss(toast), MILLISECONDS_TO_READ);
}

export function dismiss(toast: Toast): void {
  toasts.value = toasts.value.filter((other) => other !== toast);
}
