// The messages at the foot of the window.

import type { JSX } from "preact";
import { dismiss, type Toast, toasts } from "./toast";

export function Toasts(): JSX.Element {
  const undo = (toast: Toast): void => {
    toast.undo?.();
    dismiss(toast);
  };
  return (
    <div class="toasts" aria-live="polite">
      {toasts.value.map((toast) => (
        <p key={toast} class="notice">
          <span>{toast.text}</span>
          {toast.undo && <button onClick={() => undo(toast)}>Bring it back</button>}
          <button class="quiet" aria-label="Dismiss" onClick={() => dismiss(toast)}>
            ×
          </button>
        </p>
      ))}
    </div>
  );
}
