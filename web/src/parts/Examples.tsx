// The examples and the user's drafts, each one tap away.

import type { JSX } from "preact";
import { GROUPS } from "../examples/examples";
import { draftId, open, openDraft, readDraft } from "../state/state";
import { deleteDraft, type Draft, drafts } from "../state/drafts";

const LONGEST_TITLE = 36;

export function showExamples(): void {
  document.querySelector<HTMLElement>(".examples button")?.focus({ preventScroll: true });
  document.querySelector(".examples")?.scrollIntoView();
}

export function Examples(): JSX.Element {
  const others = drafts.value.filter((draft) => draft.id !== draftId.value);
  return (
    <section class="examples" aria-label="Examples">
      {GROUPS.map(({ heading, examples }) => (
        <div key={heading}>
          <h2>{heading}</h2>
          <div class="chips">
            {examples.map(({ title, state }) => (
              <button key={title} onClick={() => turnTo(() => open(state))}>
                {title}
              </button>
            ))}
          </div>
        </div>
      ))}
      {others.length > 0 && (
        <div>
          <h2>Your drafts</h2>
          <div class="chips">
            {others.map((draft) => (
              <DraftChip key={draft.id} draft={draft} />
            ))}
          </div>
        </div>
      )}
    </section>
  );
}

function DraftChip({ draft }: { draft: Draft }): JSX.Element {
  const firstLine = readDraft(draft)?.program.trim().split("\n", 1)[0]?.replace(/^#\s*/, "");
  const title = (firstLine || "Untitled").slice(0, LONGEST_TITLE);
  const forget = (): void => {
    if (window.confirm(`Delete the draft “${title}”?`)) deleteDraft(draft.id);
  };
  return (
    <span class="joined">
      <button onClick={() => turnTo(() => openDraft(draft))}>{title}</button>
      <button aria-label={`Delete the draft ${title}`} onClick={forget}>
        ×
      </button>
    </span>
  );
}

/** On a narrow screen the examples are below what they open. */
function turnTo(openIt: () => void): void {
  openIt();
  window.scrollTo(0, 0);
}
