// What the user should know about the link that they opened, and about their saved work.

import type { JSX } from "preact";
import { saveAll } from "../state/backup";
import { linkProblem } from "../state/state";
import { cannotSave } from "../state/storage";

export function Notices(): JSX.Element {
  return (
    <div class="notices">
      {linkProblem.value && (
        <p class="notice is-bad" role="alert">
          {linkProblem.value}
          <button onClick={() => (linkProblem.value = undefined)}>Dismiss</button>
        </p>
      )}
      {cannotSave.value && (
        <p class="notice is-bad" role="alert">
          This browser’s storage is full or blocked, so your latest work ends with this tab.
          <button onClick={saveAll}>Save it to a file</button>
        </p>
      )}
    </div>
  );
}
