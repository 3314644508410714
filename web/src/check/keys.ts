// Turns key presses into faces. On a d20 a 1 may be the start of 17, so it waits a moment.

import { signal } from "@preact/signals";
import { tap, undoTap } from "./tallies";

const MILLISECONDS_FOR_NEXT_KEY = 900;

/** The start of a face. */
export const pending = signal("");
/** The face that `pending` is, if no more keys come. */
let complete: string | undefined;
let timer: number | undefined;

/** Enters what is pending, so that it comes before whatever is done next. */
export function settle(): void {
  if (complete !== undefined) tap(complete);
  forget();
}

function forget(): void {
  window.clearTimeout(timer);
  pending.value = "";
  complete = undefined;
}

export function undo(): void {
  if (pending.value === "") undoTap();
  forget();
}

function press(key: string, faces: string[]): void {
  // The 10 of a d10 is often marked 0.
  const isTen = key === "0" && pending.value === "" && faces.length === 10 && faces[9] === "10";
  const typed = isTen ? "10" : pending.value + key.toLowerCase();
  const [first, second] = faces.filter((face) => face.toLowerCase().startsWith(typed));
  if (first === undefined) {
    if (pending.value === "") return;
    settle();
    return press(key, faces);
  }
  forget();
  if (second === undefined) return tap(first);
  pending.value = typed;
  complete = faces.find((face) => face.toLowerCase() === typed);
  timer = window.setTimeout(settle, MILLISECONDS_FOR_NEXT_KEY);
}

/** Returns what ends it. */
export function listenForFaces(faces: string[]): () => void {
  const onKey = (event: KeyboardEvent): void => {
    const { key, target, ctrlKey, metaKey, altKey, repeat } = event;
    const isInField = (target as Element).matches("input:not([type=radio]), textarea");
    if (isInField || ctrlKey || metaKey || altKey || repeat) return;
    const isPause = (key === "Enter" || key === " ") && target === document.body;
    if (key === "Backspace") undo();
    else if (isPause) settle();
    else if (key.length === 1 && key !== " ") press(key, faces);
    else return;
    event.preventDefault();
    // Or a Space between typed rolls would press the button that was tapped last.
    (target as HTMLElement).blur();
  };
  window.addEventListener("keydown", onKey);
  return () => {
    window.removeEventListener("keydown", onKey);
    settle();
  };
}
