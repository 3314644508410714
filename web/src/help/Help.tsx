// A short guide to search, with examples that run.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { VIEWS } from "../state/link";
import { open } from "../state/state";
import SECTIONS from "./guide.md?guide";
import type { Entry, Section } from "./sections";

export const isHelpOpen = signal(false);

export function openHelp(): void {
  isHelpOpen.value = true;
  window.setTimeout(() => {
    const help = document.querySelector<HTMLElement>(".help");
    help?.focus({ preventScroll: true });
    help?.scrollIntoView({ block: "nearest" });
  });
}

export function Help(): JSX.Element {
  const [query, setQuery] = useState("");
  const text = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    return () => opener?.focus();
  }, []);
  const close = (): void => void (isHelpOpen.value = false);
  const found = search(query);
  const jumpTo = (place: number): void => {
    const section = text.current!.querySelectorAll("section")[place]!;
    text.current!.scrollTop = section.offsetTop;
    section.focus({ preventScroll: true });
  };
  return (
    <aside
      class="help card"
      aria-label="Help"
      tabIndex={-1}
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      <div class="toolbar one-line">
        <input
          type="search"
          aria-label="Search the help"
          placeholder="Search the help"
          value={query}
          onInput={(event) => {
            setQuery(event.currentTarget.value);
            text.current!.scrollTop = 0;
          }}
        />
        <button onClick={close}>Close</button>
      </div>
      <div class="guide" ref={text} tabIndex={0} role="group" aria-label="Guide">
        <nav class="chips" aria-label="Contents">
          {found.map(({ title }, place) => (
            <button key={title} onClick={() => jumpTo(place)}>
              {title}
            </button>
          ))}
        </nav>
        {found.length === 0 && <p role="status">Nothing here has those words. Try fewer.</p>}
        {found.map(({ title, entries }) => (
          <section key={title} tabIndex={-1}>
            <h2>{title}</h2>
            {entries.map(drawEntry)}
          </section>
        ))}
      </div>
    </aside>
  );
}

/** The entries that have every word, in themselves or in their title. */
function search(query: string): Section[] {
  const words = query.toLowerCase().split(/\s+/);
  const narrowed = SECTIONS.map(({ title, entries }) => {
    const fits = ({ text }: Entry): boolean =>
      words.every((word) => `${title} ${text}`.toLowerCase().includes(word));
    return { title, entries: entries.filter(fits) };
  });
  return narrowed.filter(({ entries }) => entries.length > 0);
}

function drawEntry(entry: Entry): JSX.Element {
  // The HTML is made from the manual when the page is built.
  if (entry.kind === "words")
    return <div key={entry.text} dangerouslySetInnerHTML={{ __html: entry.html }} />;
  const { text: program, anyDice } = entry;
  const view = VIEWS.find((it) => it === entry.view) ?? "odds";
  return (
    <button key={program} class="example" onClick={() => open({ program, anyDice, view })}>
      <code>{program}</code>
      <b>Run</b>
    </button>
  );
}
