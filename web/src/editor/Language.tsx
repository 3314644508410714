// The choice of language, which follows a program that is pasted in the other one.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Problem } from "../engine/messages";
import { Choice } from "../parts/controls";
import { setLanguage } from "../state/edits";
import { state } from "../state/state";

/** The program as it stood after the last paste. What is typed may pass through anything. */
export const pasted = signal<string | undefined>(undefined);

/** `problem` must be about the program as it is now. */
export function Language({ problem }: { problem?: Problem }): JSX.Element {
  const { program, anyDice } = state.value;
  const [switchedFor, setSwitchedFor] = useState<string>();

  useEffect(() => {
    const changes = problem?.hints.flatMap((hint) => hint.changes) ?? [];
    const [advised, rival] = changes.filter((change) => change.kind === "dialect");
    // Between two languages, only the user can choose.
    if (!advised || rival || pasted.value !== program) return;
    pasted.value = undefined;
    setSwitchedFor(program);
    setLanguage(advised.value === "AnyDice");
  }, [problem]);

  const choose = (isAnyDice: boolean): void => {
    pasted.value = undefined;
    setSwitchedFor(undefined);
    setLanguage(isAnyDice);
  };
  const choices: [boolean, string][] = [
    [false, "Astragal"],
    [true, "AnyDice"],
  ];
  return (
    <div class="language">
      <Choice label="Language" choices={choices} value={anyDice} onChange={choose} />
      <span class="aside" aria-live="polite">
        {switchedFor === program && "Switched to the language of what you pasted."}
      </span>
    </div>
  );
}
