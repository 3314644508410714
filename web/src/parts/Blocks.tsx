// The library's paragraphs and tables.

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Block, Table } from "../engine/messages";
import { type Follow, HintButton } from "./ProblemBox";

export function Blocks({ blocks, follow }: { blocks: Block[]; follow: Follow }): JSX.Element {
  return (
    <div class="blocks">
      {blocks.map((block, index) => (
        <OneBlock key={index} block={block} follow={follow} />
      ))}
    </div>
  );
}

function OneBlock({ block, follow }: { block: Block; follow: Follow }): JSX.Element {
  switch (block.kind) {
    case "title":
    case "heading":
      return <h3>{block.text}</h3>;
    case "text":
      return <p class="aside">{block.text}</p>;
    case "line":
      return <p class="answer">{block.text}</p>;
    case "advice":
      return (
        <div class="advice aside">
          {block.text}. <HintButton hint={block.hint} follow={follow} />
        </div>
      );
    case "measures":
      return (
        <dl class="measures">
          {block.measures.map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      );
    case "table":
      return <BigTable table={block} />;
  }
}

/** Thousands of cells must not be compared again at every keystroke. */
function BigTable({ table }: { table: Table }): JSX.Element {
  return useMemo(() => drawTable(table), [table]);
}

function drawTable({ header, rows, leftAligned, bars, isCut }: Table): JSX.Element {
  const align = (column: number): string | undefined =>
    column < leftAligned ? "words" : undefined;
  const hasBars = bars.length > 0;
  return (
    <div class={hasBars ? "table has-bars" : "table"}>
      <div
        class="scroller"
        tabIndex={0}
        role="group"
        aria-label={`Table of ${header.filter(Boolean).slice(0, 4).join(", ")}`}
      >
        <table>
          <thead>
            <tr>
              {header.map((cell, column) =>
                cell ? (
                  <th scope="col" class={align(column)}>
                    {cell}
                  </th>
                ) : (
                  <td />
                ),
              )}
              {hasBars && <td class="bar" />}
            </tr>
          </thead>
          <tbody>
            {rows.map(([first, ...others], row) => (
              <tr>
                <th scope="row" class={align(0)}>
                  {first}
                </th>
                {others.map((cell, column) => (
                  <td class={align(column + 1)}>{cell}</td>
                ))}
                {hasBars && (
                  <td class="bar">
                    <div style={{ width: `${100 * (bars[row] ?? 0)}%` }} />
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {isCut && <p class="aside">This is the start of the table. The downloads hold all of it.</p>}
    </div>
  );
}
