// The name, the four questions with their views, and what is always at hand.

import type { JSX } from "preact";
import { wasTapping } from "../check/tallies";
import { focusEditor } from "../editor/Editor";
import { isHelpOpen, openHelp } from "../help/Help";
import { withCopies } from "../state/imports";
import { toLink, type ViewName } from "../state/link";
import { open, state } from "../state/state";
import { openFairDie, showView } from "../state/views";
import { CopyButton } from "./controls";
import { announce } from "./toast";

type Page = ViewName | "taps";

interface Question {
  tab: string;
  question: string;
  pages: [[Page, string], [Page, string]];
}

const QUESTIONS: Question[] = [
  {
    tab: "Roll",
    question: "What did I roll?",
    pages: [
      ["roll", "One roll"],
      ["die", "Load a die"],
    ],
  },
  {
    tab: "Odds",
    question: "What are the odds?",
    pages: [
      ["odds", "Exact"],
      ["simulate", "Simulate"],
    ],
  },
  {
    tab: "Best play",
    question: "What should I do?",
    pages: [
      ["strategy", "Strategy"],
      ["play", "Play"],
    ],
  },
  {
    tab: "Check a die",
    question: "Is this die fair?",
    pages: [
      ["check", "From a log"],
      ["taps", "Tap as you roll"],
    ],
  },
];

/** Firefox opens no longer address. */
const LONGEST_LINK = 1_000_000;

export function Header(): JSX.Element {
  const { view, taps } = state.value;
  const page = view === "check" && taps ? "taps" : view;
  const asked = QUESTIONS.find(({ pages }) => pages.some(([it]) => it === page))!;
  return (
    <header>
      <h1>
        <img src="icon.svg" alt="" width="28" height="28" />
        Astragal
      </h1>
      <nav aria-label="Questions">
        {QUESTIONS.map((it) => (
          <button key={it.tab} aria-current={it === asked} onClick={() => ask(it)}>
            {it.tab}
            <small aria-hidden="true">{it.question}</small>
          </button>
        ))}
      </nav>
      <div class="tools">
        <button class="quiet narrow-only" onClick={() => jumpTo("examples")}>
          Examples
        </button>
        <button class="quiet" aria-expanded={isHelpOpen.value} onClick={openHelp}>
          Help
        </button>
        <CopyButton text={link}>Copy link</CopyButton>
      </div>
      <div class="views">
        <div class="choice" role="group" aria-label={asked.question}>
          {asked.pages.map(([it, name]) => (
            <button key={it} aria-current={it === page} onClick={() => showPage(it)}>
              {name}
            </button>
          ))}
        </div>
        {view !== "check" && <button onClick={startNew}>New</button>}
        <button onClick={() => jumpTo("drafts")}>Drafts</button>
      </div>
    </header>
  );
}

function ask({ pages: [[first]] }: Question): void {
  showPage(first === "check" && wasTapping() ? "taps" : first);
}

function showPage(page: Page): void {
  showView(page === "taps" ? "check" : page, page === "taps");
}

function startNew(): void {
  const { view } = state.value;
  if (view === "die") return openFairDie();
  open({ view: view === "roll" || view === "simulate" ? view : "odds" });
  window.setTimeout(focusEditor);
}

function jumpTo(id: string): void {
  const part = document.getElementById(id);
  part?.focus({ preventScroll: true });
  part?.scrollIntoView();
}

function link(): string | undefined {
  const fields = toLink(withCopies(state.value));
  if (fields.length <= LONGEST_LINK) return new URL(`#${fields}`, location.href).href;
  announce("This program is too long for a link. Copy its text instead.");
  return undefined;
}
