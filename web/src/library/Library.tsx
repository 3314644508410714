// The examples and the user's drafts, each one tap away.

import type { JSX } from "preact";
import { type Group, GROUPS, START_HERE } from "../examples/examples";
import { open } from "../state/state";
import { Drafts } from "./Drafts";

export function Library(): JSX.Element {
  return (
    <div class="library">
      <section id="examples" class="examples" aria-label="Examples" tabIndex={-1}>
        {[START_HERE, ...GROUPS].map(drawGroup)}
      </section>
      <Drafts />
    </div>
  );
}

function drawGroup({ heading, examples }: Group): JSX.Element {
  return (
    <div key={heading}>
      <h2>{heading}</h2>
      <div class="chips">
        {examples.map(({ title, state }) => (
          <button key={title} onClick={() => open(state)}>
            {title}
          </button>
        ))}
      </div>
    </div>
  );
}
