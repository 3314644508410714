// Fields that pick a position. Until they are applied, they show where a game starts.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { PositionVariable, Setting } from "../engine/messages";
import { Choice, Switch } from "../parts/controls";
import { change, state } from "../state/state";
import { Pieces } from "./Pieces";

const SCOPES: [boolean, string][] = [
  [false, "Whole game"],
  [true, "This position"],
];
const NO_DICE = "[]";

export function PositionBar({ variables }: { variables: PositionVariable[] }): JSX.Element {
  const { at, allRows } = state.value;
  // A look at the whole game must not lose what was typed.
  const [left, setLeft] = useState<Setting[]>();
  const names = variables.map(({ name }) => name);
  const opening = variables.map(({ name, opening }): Setting => [name, opening ?? ""]);
  const isApplied = at.length > 0;
  const waiting = left?.every(([name]) => names.includes(name)) ? left : opening;
  const values = new Map(isApplied ? at : waiting);
  const set = (name: string, value: string): void =>
    change({ at: [...new Map(values).set(name, value)] });
  const apply = (isOn: boolean): void => {
    setLeft(isOn ? undefined : at);
    change({ at: isOn ? waiting : [] });
  };
  const fields = [...new Set([...names, ...values.keys()])];
  return (
    <>
      <div class="toolbar">
        {fields.length > 0 && (
          <Choice label="Answer for" choices={SCOPES} value={isApplied} onChange={apply} />
        )}
        <Switch isOn={allRows} onChange={(isOn) => change({ allRows: isOn })}>
          Every row
        </Switch>
      </div>
      <div
        class={isApplied ? "toolbar position" : "toolbar position is-waiting"}
        role="group"
        aria-label="Position"
      >
        {fields.map((name) => (
          <Field
            key={name}
            name={name}
            value={values.get(name) ?? ""}
            faces={variables.find((it) => it.name === name)?.faces}
            set={(value) => set(name, value)}
          />
        ))}
        {!isApplied && fields.length > 0 && (
          <p class="aside">Not applied. Change a field to ask about that position.</p>
        )}
      </div>
    </>
  );
}

interface FieldProps {
  name: string;
  value: string;
  faces?: string[] | null;
  set: (value: string) => void;
}

function Field({ name, value, faces, set }: FieldProps): JSX.Element {
  const field = (
    <label class="field">
      {name}
      <input
        value={value}
        placeholder="any"
        autocomplete="off"
        autocapitalize="off"
        onInput={(event) => set(event.currentTarget.value)}
      />
    </label>
  );
  if (!faces) return field;
  return (
    <div class="pool-field">
      {field}
      <button aria-label={`Clear ${name}`} onClick={() => set(NO_DICE)}>
        Clear
      </button>
      <div role="group" aria-label={`Add to ${name}`}>
        <Pieces dice={faces} onTap={(place) => set(withDie(value, faces[place]!, faces))} />
      </div>
    </div>
  );
}

function withDie(text: string, face: string, faces: string[]): string {
  const dice = text.trim().replace(/^\[(.*)\]$/, "$1");
  // A row such as 23356 goes on as one.
  const isRow = /^\d{2,}$/.test(dice) && faces.every((it) => it.length === 1);
  if (isRow) return dice + face;
  return `[${dice === "" ? face : `${dice}, ${face}`}]`;
}
