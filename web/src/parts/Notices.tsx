// What the user should know about the link that they opened, and about their saved work.

import type { JSX } from "preact";
import { isVisiting, linkProblem, openDraft } from "../state/state";
import { drafts } from "../state/drafts";
import { cannotSave } from "../state/storage";

export function Notices(): JSX.Element {
  const latest = drafts.value[0];
  return (
    <div class="notices">
      {linkProblem.value && (
        <p class="notice is-bad" role="alert">
          This link cannot be opened: {linkProblem.value}. Ask for it again. Below is{" "}
          {latest ? "your own draft" : "an example"} instead.
          <button onClick={() => (linkProblem.value = undefined)}>Dismiss</button>
        </p>
      )}
      {isVisiting.value && latest && (
        <p class="notice">
          You have opened a link. Your own work is kept.
          <button onClick={() => openDraft(latest)}>Back to my draft</button>
        </p>
      )}
      {cannotSave.value && (
        <p class="notice is-bad" role="alert">
          This browser does not let the page save your work. The link still holds the program, but
          tapped rolls will be lost.
        </p>
      )}
    </div>
  );
}
