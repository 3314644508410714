// Exact or counted results: the headline first, then the charts, then the tables.

import type { JSX } from "preact";
import { Chart } from "../charts/Chart";
import type { Block, Results } from "../engine/messages";
import { Blocks } from "../parts/Blocks";
import { capitalized, Words } from "../parts/controls";
import { followHint } from "./request";

const OPTIONS = {
  Cumulative: "“at least” or “at most”",
  Sort: "the order",
  Ways: "“ways”",
  Percentiles: "“percentiles”",
  AllRows: "“every row”",
  Digits: "the decimals",
  Title: "the title",
};

export function Report({ results }: { results: Results }): JSX.Element {
  const { figures, blocks } = results;
  const [first] = blocks;
  const title = first?.kind === "title" ? first : undefined;
  // With several charts, each figure stays under the heading of its own output.
  const isHeadline = (block: Block): boolean =>
    figures.length === 1 && (block.kind === "measures" || block.kind === "line");
  const hasOwnTitles = new Set(figures.map((figure) => figure.title)).size > 1;
  const notes = [...results.notes];
  for (const { option, reason } of results.ignored) {
    notes.push(`${OPTIONS[option]} has no effect here: ${reason}`);
  }
  if (results.lacksOdds)
    notes.push("the exact odds are left out, since they are not quick to find");
  return (
    <>
      {title && <h2>{title.text}</h2>}
      <Notes notes={notes} />
      <Blocks blocks={blocks.filter(isHeadline)} follow={followHint} />
      {figures.map((figure, index) => (
        <Chart key={index} figure={figure} hasTitle={hasOwnTitles} />
      ))}
      <Blocks
        blocks={blocks.filter((block) => block !== title && !isHeadline(block))}
        follow={followHint}
      />
    </>
  );
}

export function Notes({ notes }: { notes: string[] }): JSX.Element {
  return (
    <>
      {notes.map((note) => (
        <p key={note} class="note">
          <Words text={capitalized(note)} />
        </p>
      ))}
    </>
  );
}
