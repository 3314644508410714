// The options of each view. On a phone, those in `more` go under the answer.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Problem, Show } from "../engine/messages";
import { capitalized, Choice, Switch, Words } from "../parts/controls";
import type { State } from "../state/link";
import { change, randomSeed, state } from "../state/state";
import { isSweep } from "../state/text";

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

interface BarProps {
  /** It may be that a field's value was refused. */
  problem?: Problem;
}

export function OddsBar({ problem }: BarProps): JSX.Element {
  return (
    <div class="bars">
      <ShowChoice />
      <div class="toolbar more">
        <Flag name="summary">Summary</Flag>
        <Flag name="byChance">Likeliest first</Flag>
        <Flag name="allRows">Every row</Flag>
        <Flag name="ways">Ways</Flag>
        <ReportFields problem={problem} />
      </div>
    </div>
  );
}

export function RollBar({ problem }: BarProps): JSX.Element {
  return (
    <div class="bars">
      <RollForm />
      <Seed problem={problem} />
    </div>
  );
}

export function SimulateBar({ problem }: BarProps): JSX.Element {
  return (
    <div class="bars">
      <RollForm>
        <Field label="How many times?" name="rolls" form={FORM} problem={problem} />
      </RollForm>
      <Seed problem={problem} />
      <div class="toolbar more">
        <ShowChoice />
        <Flag name="compare">Add shorter runs</Flag>
        <Flag name="countsOnly">Counts only</Flag>
        <Flag name="byTotal">Lowest first</Flag>
        <Flag name="summary">Summary</Flag>
        {state.value.allRows && <Flag name="allRows">Every row</Flag>}
        <ReportFields problem={problem} />
      </div>
    </div>
  );
}

/** They take effect once they are entered, since a half-typed one would be refused. */
function ReportFields({ problem }: BarProps): JSX.Element {
  const { settings, closest } = state.value;
  const hasClosest = closest !== "" || settings.some(([, value]) => isSweep(value));
  const field = (label: string, name: "percentiles" | "closest", example: string): JSX.Element => (
    <Field
      label={label}
      name={name}
      placeholder={example}
      problem={problem}
      onChange={(event) => change({ [name]: event.currentTarget.value.trim() })}
    />
  );
  return (
    <>
      {field("Percentiles", "percentiles", "5, 90")}
      {hasClosest && field("Closest to", "closest", "65% or mean=22, sd=5")}
      {(problem?.field === "percentiles" || problem?.field === "closest") && (
        // On a phone, the message over the answer is out of sight from here.
        <p class="aside narrow-only" aria-hidden="true">
          <Words text={`${capitalized(problem.message)}.`} />
        </p>
      )}
    </>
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

function Seed({ problem }: BarProps): JSX.Element {
  const { keepsSeed } = state.value;
  const keep = (isOn: boolean): void => change({ keepsSeed: isOn });
  return (
    <div class="seed more">
      <Field label="Seed" name="seed" form={FORM} problem={problem} onInput={() => keep(true)} />
      <Switch isOn={keepsSeed} onChange={keep}>
        Keep it
      </Switch>
    </div>
  );
}

interface FieldProps extends BarProps {
  label: string;
  name: "rolls" | "seed" | "percentiles" | "closest";
  form?: string;
  placeholder?: string;
  onInput?: () => void;
  onChange?: (event: { currentTarget: HTMLInputElement }) => void;
}

/** What is typed stays in the field until the value in the state changes. */
function Field({ label, name, problem, onInput, ...rest }: FieldProps): JSX.Element {
  const value = state.value[name];
  const [typed, setTyped] = useState({ over: value, text: value });
  if (typed.over !== value) setTyped({ over: value, text: value });
  return (
    <label class="field">
      {label}
      <input
        {...rest}
        name={name}
        value={typed.over === value ? typed.text : value}
        aria-invalid={name === problem?.field}
        autocomplete="off"
        autocapitalize="off"
        onInput={(event) => {
          setTyped({ over: value, text: event.currentTarget.value });
          onInput?.();
        }}
      />
    </label>
  );
}
