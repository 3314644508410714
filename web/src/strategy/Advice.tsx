// The best play: its value, fields that pick a position, the maps and the tables.

import type { JSX } from "preact";
import { MapChart } from "../charts/MapChart";
import type { BestPlay } from "../engine/messages";
import { Blocks } from "../parts/Blocks";
import { Switch } from "../parts/controls";
import { Notes } from "../program/Report";
import { followHint } from "../program/request";
import { change, state } from "../state/state";

export function Advice({ best }: { best: BestPlay }): JSX.Element {
  // The first block is a title that names the goal, as the next does.
  const [, headline, ...rest] = best.blocks;
  const hasHeadline = headline?.kind === "text";
  return (
    <>
      {hasHeadline && <h2>{headline.text}</h2>}
      <PositionBar variables={best.variables} />
      <Notes notes={best.notes} />
      {best.maps.map((map, index) => (
        <MapChart key={index} map={map} />
      ))}
      <Blocks blocks={hasHeadline ? rest : best.blocks} follow={followHint} />
    </>
  );
}

function PositionBar({ variables }: { variables: BestPlay["variables"] }): JSX.Element {
  const { at, allRows } = state.value;
  const examples = new Map(variables);
  const names = new Set([...examples.keys(), ...at.map(([name]) => name)]);
  const set = (name: string, value: string): void => {
    const values = new Map(at).set(name, value);
    if (value === "") values.delete(name);
    change({ at: [...values] });
  };
  return (
    <div class="toolbar position" role="group" aria-label="Position">
      {[...names].map((name) => (
        <label key={name} class="field">
          {name}
          <input
            value={new Map(at).get(name) ?? ""}
            placeholder="any"
            title={examples.has(name) ? `For example ${examples.get(name)}` : undefined}
            autocomplete="off"
            autocapitalize="off"
            onInput={(event) => set(name, event.currentTarget.value)}
          />
        </label>
      ))}
      <Switch isOn={allRows} onChange={(isOn) => change({ allRows: isOn })}>
        Every row
      </Switch>
    </div>
  );
}
