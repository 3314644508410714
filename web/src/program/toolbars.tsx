// The options of each view. On a phone, those in `more` go under the answer.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Show } from "../engine/messages";
import { Choice, Switch } from "../parts/controls";
import type { State } from "../state/link";
import { change, randomSeed, state } from "../state/state";

const FORM = "roll-form";
const SHOWS: [Show, string][] = [
  ["exactly", "Exactly"],
  ["at-least", "At least"],
  ["at-most", "At most"],
];

type FlagName = { [Name in keyof State]: State[Name] extends boolean ? Name : never }[keyof State];

function Flag({ name, children }: { name: FlagName; children: string }): JSX.Element {
  return (
    <Switch isOn={state.value[name]} onChange={(isOn) => change({ [name]: isOn })}>
      {children}
    </Switch>
  );
}

function ShowChoice(): JSX.Element {
  return (
    <Choice
      label="Chances to show"
      choices={SHOWS}
      value={state.value.show}
      onChange={(show) => change({ show })}
    />
  );
}

export function OddsBar(): JSX.Element {
  return (
    <div class="bars">
      <ShowChoice />
      <div class="toolbar more">
        <Flag name="summary">Summary</Flag>
        <Flag name="byChance">Likeliest first</Flag>
        <Flag name="allRows">Every row</Flag>
      </div>
    </div>
  );
}

/** `faulty` is the name of a field whose value was refused. */
export function RollBar({ faulty }: { faulty?: string }): JSX.Element {
  return (
    <div class="bars">
      <RollForm />
      <Seed faulty={faulty} />
    </div>
  );
}

export function SimulateBar({ faulty }: { faulty?: string }): JSX.Element {
  return (
    <div class="bars">
      <RollForm>
        <Field label="How many times?" name="rolls" value={state.value.rolls} faulty={faulty} />
      </RollForm>
      <Seed faulty={faulty} />
      <div class="toolbar more">
        <ShowChoice />
        <Flag name="compare">Add shorter runs</Flag>
        <Flag name="countsOnly">Counts only</Flag>
        <Flag name="byTotal">Lowest first</Flag>
        <Flag name="summary">Summary</Flag>
        {state.value.allRows && <Flag name="allRows">Every row</Flag>}
      </div>
    </div>
  );
}

/** Rolls with a new seed, unless the user has typed one or asked to keep it. */
function RollForm({ children }: { children?: JSX.Element }): JSX.Element {
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const { rolls, keepsSeed } = state.value;
    const fields = new FormData(event.target as HTMLFormElement);
    const typed = (name: string): string | undefined => (fields.get(name) as string | null)?.trim();
    change({ rolls: typed("rolls") ?? rolls, seed: (keepsSeed && typed("seed")) || randomSeed() });
  };
  return (
    <form id={FORM} class="toolbar" onSubmit={submit}>
      {children}
      <button class="primary">Roll the dice</button>
    </form>
  );
}

function Seed({ faulty }: { faulty?: string }): JSX.Element {
  const { seed, keepsSeed } = state.value;
  const keep = (isOn: boolean): void => change({ keepsSeed: isOn });
  return (
    <div class="seed more">
      <Field label="Seed" name="seed" value={seed} faulty={faulty} onInput={() => keep(true)} />
      <Switch isOn={keepsSeed} onChange={keep}>
        Keep it
      </Switch>
    </div>
  );
}

interface FieldProps {
  label: string;
  name: string;
  value: string;
  faulty?: string;
  onInput?: () => void;
}

/** What is typed stays in the field until its form is sent, or `value` changes. */
function Field({ label, name, value, faulty, onInput }: FieldProps): JSX.Element {
  const [typed, setTyped] = useState({ over: value, text: value });
  if (typed.over !== value) setTyped({ over: value, text: value });
  return (
    <label class="field">
      {label}
      <input
        form={FORM}
        name={name}
        value={typed.over === value ? typed.text : value}
        aria-invalid={name === faulty}
        autocomplete="off"
        onInput={(event) => {
          setTyped({ over: value, text: event.currentTarget.value });
          onInput?.();
        }}
      />
    </label>
  );
}
