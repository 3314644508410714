// A control for each `def` with a plain value, to set it or to sweep over it.

import type { JSX } from "preact";
import { sideEngine } from "../engine/engine";
import type { Source } from "../engine/messages";
import { useJob } from "../engine/use-job";
import { setSetting } from "../state/edits";
import { workNumber } from "../state/state";

const MOST_CONTROLS = 40;
const WHOLE_NUMBER = /^-?\d{1,15}$/;
const DICE_TO_TRY = "d4, d6, d8, d10, d12";

/** `faulty` is the name of a setting whose value has a problem. */
export function Settings({
  source,
  faulty,
}: {
  source: Source;
  faulty?: string | null;
}): JSX.Element | null {
  // While a program does not parse, its last controls stay.
  const outline = useJob(sideEngine, { job: "outline", source }, { scope: workNumber.value }).last
    ?.value;
  if (!outline?.length) return null;
  const values = new Map(source.settings);
  return (
    <section class="settings" aria-labelledby="settings">
      <h2 id="settings">Settings</h2>
      {outline.slice(0, MOST_CONTROLS).map(([name, value]) => (
        <Control
          key={name}
          name={name}
          usual={value}
          value={values.get(name) ?? ""}
          isFaulty={name === faulty}
        />
      ))}
      <p class="aside">
        Try a value, a range (<code>1..10</code>) or a list (<code>d6,2d4</code>).
      </p>
    </section>
  );
}

interface ControlProps {
  name: string;
  /** Its value in the program. */
  usual: string;
  /** Empty if it is not set. */
  value: string;
  isFaulty: boolean;
}

function Control({ name, usual, value, isFaulty }: ControlProps): JSX.Element {
  const current = value.trim() || usual;
  const number = WHOLE_NUMBER.test(current) ? Number(current) : undefined;
  const isSet = value !== "";
  const step = (by: number, label: string, sign: string): JSX.Element => (
    <button
      aria-label={`${label} ${name}`}
      disabled={number === undefined}
      onClick={() => setSetting(name, String((number ?? 0) + by))}
    >
      {sign}
    </button>
  );
  return (
    <div class={isSet ? "setting is-set" : "setting"}>
      <label for={`setting-${name}`}>{name}</label>
      <span class="stepper">
        {step(-1, "Lower", "−")}
        <input
          id={`setting-${name}`}
          value={value}
          placeholder={usual}
          aria-invalid={isFaulty}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          onInput={(event) => setSetting(name, event.currentTarget.value)}
        />
        {step(1, "Raise", "+")}
      </span>
      <button
        aria-label={`${isSet ? "Reset" : "Sweep"} ${name}`}
        disabled={!isSet && (usual === "" || usual.includes('"'))}
        onClick={() => setSetting(name, isSet ? "" : sweepAround(usual))}
      >
        {isSet ? "Reset" : "Sweep"}
      </button>
    </div>
  );
}

/** Some values to start from. A positive number may be a count, so it stays positive. */
function sweepAround(value: string): string {
  if (WHOLE_NUMBER.test(value)) {
    const number = Number(value);
    const low = number >= 0 ? Math.max(number - 2, Math.min(number, 1)) : number - 2;
    return `${low}..${low + 4}`;
  }
  const count = /^(\d*)d\d+$/i.exec(value)?.[1];
  if (count !== undefined) return DICE_TO_TRY.replaceAll("d", `${count}d`);
  return `${value}, (${value}) + 1, (${value}) + 2`;
}
