// Adds a die to tap. Its kind is fixed from then on, so that its rolls never meet another's test.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { sideEngine } from "../engine/engine";
import { useJob } from "../engine/use-job";
import { capitalized, Words } from "../parts/controls";
import { addTally, tally } from "./tallies";

const COMMON_DICE = ["d4", "d6", "d8", "d10", "d12", "d20"];

export function NewDie({ close }: { close: () => void }): JSX.Element {
  const [name, setName] = useState("");
  const [typed, setTyped] = useState(tally.value.die);
  // A bare number is taken for the sides.
  const die = typed.trim().replace(/^\d+$/, "d$&");
  const job = useJob(sideEngine, { job: "faces", die });
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    addTally(name.trim(), die);
    close();
  };
  return (
    <form class="stack" aria-label="Add a die" onSubmit={submit}>
      <div class="chips" role="group" aria-label="Common dice">
        {COMMON_DICE.map((it) => (
          <button key={it} type="button" aria-pressed={it === die} onClick={() => setTyped(it)}>
            {it}
          </button>
        ))}
      </div>
      <label class="stacked">
        Kind, such as d30, dF or 2d6
        <input
          value={typed}
          aria-invalid={job.problem !== undefined}
          autocomplete="off"
          autocapitalize="off"
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </label>
      {job.problem && die !== "" && (
        <p class="notice is-bad" role="alert">
          <Words text={capitalized(job.problem.message)} />
        </p>
      )}
      <label class="stacked">
        Name
        <input
          value={name}
          placeholder="the red one"
          maxLength={80}
          autocomplete="off"
          onInput={(event) => setName(event.currentTarget.value)}
        />
      </label>
      <div class="toolbar">
        <button class="primary" disabled={job.phase !== "done"}>
          Add it
        </button>
        <button type="button" onClick={close}>
          Cancel
        </button>
      </div>
    </form>
  );
}
