// The list of drafts, and the file that holds them all.

import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { FileButton } from "../parts/controls";
import { NameForm } from "../parts/NameForm";
import { announceDeletion } from "../parts/toast";
import { loadAll, saveAll } from "../state/backup";
import { drafts, fromStored, newestDrafts, type Stored, titleOf } from "../state/drafts";
import { change, open, state } from "../state/state";
import { isLasting } from "../state/storage";
import { openDraft } from "../state/views";

const FIRST_SHOWN = 8;
const LONGEST_PREVIEW = 120;
const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function Drafts(): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  const all = newestDrafts.value;
  return (
    <section id="drafts" class="drafts" aria-label="Your drafts" tabIndex={-1}>
      <h2>Your drafts</h2>
      {all.length === 0 && <p class="aside">Whatever you write is kept here, in this browser.</p>}
      <ol>
        {(showsAll ? all : all.slice(0, FIRST_SHOWN)).map((draft) => (
          <Draft key={draft.id} draft={draft} isOpen={draft.id === state.value.id} />
        ))}
      </ol>
      <div class="chips">
        {!showsAll && all.length > FIRST_SHOWN && (
          <button onClick={() => setShowsAll(true)}>Show all {all.length}</button>
        )}
        <button onClick={saveAll}>Save all to a file</button>
        <FileButton take={([file]) => void loadAll(file!)}>Load a saved file</FileButton>
      </div>
      <p class="aside">
        The file holds your drafts and tapped rolls.
        {!isLasting.value && " This browser may clear them; Safari does after a week away."}
      </p>
    </section>
  );
}

function Draft({ draft, isOpen }: { draft: Stored; isOpen: boolean }): JSX.Element {
  const [isRenaming, setRenaming] = useState(false);
  const work = useMemo(() => fromStored(draft), [draft]);
  const title = titleOf(work);
  const rename = (name: string): void => {
    if (isOpen) change({ name });
    else drafts.put({ ...(drafts.get(draft.id) ?? draft), name });
  };
  const remove = (): void => {
    if (isOpen) open({ view: work.view === "check" ? "check" : "odds", taps: work.taps });
    drafts.remove(draft.id);
    announceDeletion("drafts", title, () => {
      // Back may have brought it up again meanwhile, and it may have been changed.
      if (!drafts.get(draft.id)) drafts.put(draft);
      if (isOpen) openDraft(drafts.get(draft.id)!);
    });
  };
  if (isRenaming) {
    return (
      <li>
        <NameForm name={title} rename={rename} close={() => setRenaming(false)} />
      </li>
    );
  }
  return (
    <li class="draft" aria-current={isOpen}>
      <button class="quiet" aria-label={title} onClick={() => openDraft(draft)}>
        <b>{title}</b>
        <code>{preview(work.program, title)}</code>
      </button>
      <time class="aside">{DATES.format(draft.changed)}</time>
      <button class="quiet" aria-label={`Rename ${title}`} onClick={() => setRenaming(true)}>
        Rename
      </button>
      <button class="quiet" aria-label={`Delete ${title}`} onClick={remove}>
        Delete
      </button>
    </li>
  );
}

/** The start of the program, less a first line that is the title. */
function preview(program: string, title: string): string {
  const lines = program
    .slice(0, 10 * LONGEST_PREVIEW)
    .trim()
    .split("\n");
  if (lines[0]?.includes(title)) lines.shift();
  return lines
    .map((line) => line.trim())
    .filter(Boolean)
    .join(" · ")
    .slice(0, LONGEST_PREVIEW);
}
