// The name, the views, and what is always at hand.

import type { JSX } from "preact";
import { wasTapping } from "../check/tallies";
import { toLink, type ViewName, VIEWS } from "../state/link";
import { change, state } from "../state/state";
import { CopyButton } from "./controls";
import { showExamples } from "./Examples";

const NAMES: Record<ViewName, string> = {
  odds: "Odds",
  roll: "Roll",
  simulate: "Simulate",
  strategy: "Best play",
  play: "Play",
  die: "Load a die",
  check: "Check a die",
};

interface Props {
  isReferenceOpen: boolean;
  toggleReference: () => void;
}

export function Header({ isReferenceOpen, toggleReference }: Props): JSX.Element {
  return (
    <header>
      <h1>
        <img src="icon.svg" alt="" width="28" height="28" />
        Astragal
      </h1>
      <nav aria-label="Views">
        {VIEWS.map((view) => (
          <button
            key={view}
            aria-current={view === state.value.view ? "page" : undefined}
            onClick={() => change({ view, taps: view === "check" && wasTapping() })}
          >
            {NAMES[view]}
          </button>
        ))}
      </nav>
      <div class="tools">
        <button class="quiet narrow-only" onClick={showExamples}>
          Examples
        </button>
        <button class="quiet" aria-expanded={isReferenceOpen} onClick={toggleReference}>
          Reference
        </button>
        <CopyButton text={() => new URL(`#${toLink(state.value)}`, location.href).href}>
          Copy link
        </CopyButton>
      </div>
    </header>
  );
}
