// An error of the library's, with a button for each way out.

import type { JSX } from "preact";
import type { Problem } from "../engine/engine";
import type { Change, Hint, Rewrite } from "../engine/messages";
import { capitalized, Words } from "./controls";

/** Follows a hint. */
export type Follow = (changes: Change[]) => void;

interface Props {
  problem: Problem;
  follow: Follow;
  retry?: () => void;
  rewrite?: (rewrite: Rewrite) => void;
}

export function ProblemBox({ problem, follow, retry, rewrite }: Props): JSX.Element {
  return (
    <div class="problem">
      <p class="problem-message">
        {problem.setting && (
          <>
            In the setting <code>{problem.setting}</code>:{" "}
          </>
        )}
        <Words text={capitalized(problem.message)} />
      </p>
      {problem.note && <p class="problem-note">{capitalized(problem.note)}</p>}
      {problem.help.map((line) => (
        <p key={line}>
          <Words text={capitalized(line)} />
        </p>
      ))}
      {rewrite &&
        problem.rewrites.map((offer, index) => (
          <button key={index} class="rewrite" onClick={() => rewrite(offer)}>
            <span>
              <Words text={capitalized(offer.label)} />:
            </span>{" "}
            <code>{offer.replacement || "remove it"}</code>
          </button>
        ))}
      {problem.hints.map((hint, index) => (
        <HintButton key={index} hint={hint} follow={follow} />
      ))}
      {problem.isCrash && <button onClick={retry}>Try again</button>}
    </div>
  );
}

/** A button, with a field before it if the hint leaves a value to the user. */
export function HintButton({ hint, follow }: { hint: Hint; follow: Follow }): JSX.Element {
  const words = capitalized(hint.words);
  const isOpen = (change: Change): boolean => "value" in change && change.value === null;
  if (!hint.changes.some(isOpen)) {
    return (
      <button class="hint" onClick={() => follow(hint.changes)}>
        <Words text={words} />
      </button>
    );
  }
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const value = new FormData(event.target as HTMLFormElement).get("value") as string;
    follow(
      hint.changes.map((change) => (isOpen(change) ? ({ ...change, value } as Change) : change)),
    );
  };
  return (
    <form class="hint-form" onSubmit={submit}>
      <label>
        <span>
          <Words text={words} />:
        </span>
        <input name="value" required autocomplete="off" autocapitalize="off" />
      </label>
      <button>Use it</button>
    </form>
  );
}
