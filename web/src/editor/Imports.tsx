// What the program imports, and where each text comes from.

import type { JSX } from "preact";
import { announce } from "../parts/toast";
import { drafts, newWork, toStored } from "../state/drafts";
import { dropCopy } from "../state/edits";
import { draftsNamed, importsOf } from "../state/imports";
import { state } from "../state/state";
import { openDraft } from "../state/views";

export function Imports(): JSX.Element | null {
  const imports = importsOf(state.value);
  if (imports.length === 0) return null;
  return (
    <div class="imports" role="group" aria-label="Imports">
      {imports.map(([name, text]) => (
        <Imported key={name} name={name} text={text} />
      ))}
    </div>
  );
}

function Imported({ name, text }: { name: string; text: string }): JSX.Element {
  const isCopy = state.value.copies.some(([copied]) => copied === name);
  const namesakes = draftsNamed(name);
  const [own] = namesakes;
  // What may surprise shows even while the program is folded.
  const isUnexpected = isCopy ? own && own.program !== text : namesakes.length > 1;
  return (
    <details class={isUnexpected ? "is-unexpected" : "unfolded"}>
      <summary>
        <code>{name}</code> is {origin(isCopy, namesakes.length)}
      </summary>
      <pre tabIndex={0}>{text}</pre>
      <div class="toolbar">
        {isCopy && own?.program !== text && (
          <button onClick={() => keep(name, text)}>Keep the copy as a draft</button>
        )}
        {isCopy && own && <button onClick={() => dropCopy(name)}>Use my draft instead</button>}
        {!isCopy && own && (
          <button onClick={() => openDraft(toStored(own))}>Edit that draft</button>
        )}
      </div>
    </details>
  );
}

function origin(isCopy: boolean, namesakes: number): string {
  if (!isCopy && namesakes === 1) return "your draft";
  if (!isCopy) return `the one changed last of your ${namesakes} drafts of that name`;
  return `a copy that came with a link${namesakes > 0 ? ", not your draft of that name" : ""}`;
}

/** Under a name that is taken, it would change what the user's other programs import. */
function keep(name: string, program: string): void {
  let free = name;
  for (let number = 2; draftsNamed(free).length > 0; number++) free = `${name} ${number}`;
  drafts.put(toStored({ ...newWork({ program }), name: free }));
  if (free === name) dropCopy(name);
  announce(`The copy is kept as the draft “${free}”.`);
}
