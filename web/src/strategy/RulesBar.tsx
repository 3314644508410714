// Asks for rules of thumb: a number of simple ones, or the user's own.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { BestPlay, RuleProblem } from "../engine/messages";
import { Select } from "../parts/controls";
import { MOST_SIMPLE } from "../state/link";
import { change, state } from "../state/state";
import { Refusal } from "./Refusal";

const COUNTS = Array.from({ length: MOST_SIMPLE + 1 }, (_, count): [number, string] => [
  count,
  count === 0 ? "if the table is long" : `at most ${count}`,
]);

interface Props {
  best: BestPlay;
  problem: RuleProblem | null;
}

export function RulesBar({ best, problem }: Props): JSX.Element {
  const { simple, rules } = state.value;
  const [isOpen, setOpen] = useState(rules.length > 0);
  // A rule whose choice has been edited away keeps its field, so that it can be emptied.
  const examples = new Map([...rules, ...best.choices, ...best.rules]);
  return (
    <div class="stack" role="group" aria-label="Rules of thumb">
      <div class="toolbar">
        <label class="field">
          Simple rules
          <Select choices={COUNTS} value={simple} onChange={(it) => change({ simple: it })} />
        </label>
        <button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          My own rule
        </button>
      </div>
      {(isOpen || rules.length > 0) && (
        <>
          {[...examples].map(([choice, example]) => (
            <div key={choice} class="stack">
              <RuleField choice={choice} example={example} isFaulty={problem?.choice === choice} />
              {problem?.choice === choice && <Refusal problem={problem.problem} />}
            </div>
          ))}
          <p class="aside">
            A rule gives the option to take, and may use <code>if</code> and the variables above.
            Yours take the place of the simple rules.
          </p>
        </>
      )}
      {problem?.choice === null && <Refusal problem={problem.problem} />}
    </div>
  );
}

interface FieldProps {
  choice: string;
  example: string;
  isFaulty: boolean;
}

/** Grading can take seconds, so it waits for Enter. */
function RuleField({ choice, example, isFaulty }: FieldProps): JSX.Element {
  const graded = new Map(state.value.rules).get(choice) ?? "";
  const [typed, setTyped] = useState({ over: graded, text: graded });
  const text = typed.over === graded ? typed.text : graded;
  const grade = (event: SubmitEvent): void => {
    event.preventDefault();
    const rules = new Map(state.value.rules).set(choice, text.trim());
    change({ rules: [...rules].filter(([, rule]) => rule !== "") });
  };
  return (
    <form class="rule" onSubmit={grade}>
      <label class="stacked">
        Rule for {choice}
        <input
          value={text}
          placeholder={example}
          aria-invalid={isFaulty}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          onInput={(event) => setTyped({ over: graded, text: event.currentTarget.value })}
        />
      </label>
      <button>Grade</button>
    </form>
  );
}
