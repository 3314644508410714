// The messages at the foot of the window.

import type { JSX } from "preact";
import { dismiss, type Toast, toasts } from "./toast";

export function Toasts(): JSX.Element {
  const act = (toast: Toast): void => {
    dismiss(toast);
    toast.action?.run();
  };
  return (
    <div class="toasts" aria-live="polite">
      {toasts.value.map((toast) => (
        <p key={toast} class="notice">
          <span>{toast.text}</span>
          {toast.action && (
            <button aria-label={toast.action.spoken} onClick={() => act(toast)}>
              {toast.action.label}
            </button>
          )}
          <button class="quiet" aria-label="Dismiss" onClick={() => dismiss(toast)}>
            ×
          </button>
        </p>
      ))}
    </div>
  );
}
