// The program with its problem and its settings. On a phone it is folded until it is tapped.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Problem } from "../engine/engine";
import type { Rewrite } from "../engine/messages";
import { ProblemBox } from "../parts/ProblemBox";
import { followHint, sourceOf } from "../program/request";
import { edit } from "../state/edits";
import { DEFAULTS } from "../state/link";
import { change, isDraft, state } from "../state/state";
import { Editor, focusEditor } from "./Editor";
import { Imports } from "./Imports";
import { Language } from "./Language";
import { Settings } from "./Settings";

interface Props {
  problem?: Problem;
  /** The problem is about the program as it is now. */
  isCurrent: boolean;
  retry: () => void;
}

export function ProgramCard({ problem, isCurrent, retry }: Props): JSX.Element {
  const { program, settings, name } = state.value;
  const [isOpen, setOpen] = useState(program === "");
  // The fault may be in a field that is folded away.
  if (problem?.setting && !isOpen) setOpen(true);
  const rewrite = ({ range, replacement }: Rewrite): void => {
    // An offer for an earlier text would land in the wrong place.
    if (!isCurrent) return;
    edit(program.slice(0, range.from) + replacement + program.slice(range.to));
    focusEditor();
  };
  const set = settings.filter(([, value]) => value !== "").map((setting) => setting.join(" = "));
  return (
    <section class={isOpen ? "input card" : "input card is-folded"} aria-label="Editor">
      <div onFocusIn={() => setOpen(true)}>
        <Editor program={program} problem={isCurrent ? problem : undefined} />
      </div>
      <div aria-live="polite">
        {problem && (
          <ProblemBox problem={problem} follow={followHint} retry={retry} rewrite={rewrite} />
        )}
      </div>
      <Imports />
      <div class="unfolded">
        <div class="editor-foot">
          <Language problem={isCurrent ? problem : undefined} />
          {isDraft.value ? (
            <span class="aside">{name ? `Draft “${name}”` : "Kept as a draft"}</span>
          ) : (
            <button class="quiet" disabled={program === ""} onClick={() => change({}, true)}>
              Keep as a draft
            </button>
          )}
        </div>
        <Settings source={sourceOf(state.value)} faulty={problem?.setting} />
        <Limits />
      </div>
      <button class="fold narrow-only" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {isOpen ? "Fold the program" : "Program and settings"}
        {!isOpen && set.length > 0 && <code>: {set.join(", ")}</code>}
      </button>
    </section>
  );
}

/** The limits that a hint or a link has changed, with the way back. */
function Limits(): JSX.Element | null {
  const { budget, tail } = state.value;
  if (budget === DEFAULTS.budget && tail === DEFAULTS.tail) return null;
  return (
    <p class="limits aside">
      Budget ×{budget}, tail {tail.toExponential()}
      <button onClick={() => change({ budget: DEFAULTS.budget, tail: DEFAULTS.tail })}>
        Use the usual limits
      </button>
    </p>
  );
}
