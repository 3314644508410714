// Builds a loaded die, and shows how a number from [0, 1) becomes one of its faces.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { mainEngine } from "../engine/engine";
import type { Block, Interval, ReplyTo, RequestFor } from "../engine/messages";
import { useJob } from "../engine/use-job";
import { DELTA } from "../examples/examples";
import { Blocks } from "../parts/Blocks";
import { capitalized } from "../parts/controls";
import { DrawnDie } from "../parts/DrawnDie";
import { Output } from "../parts/Output";
import { change, open, state } from "../state/state";
import { dieProgram, weightsIn } from "../state/weights";
import { Weights } from "./Weights";

/** The random number has few digits, so that what is shown is exactly what was drawn. */
const DIGITS = 6;
/** Narrower intervals than these shares have no room for their face, and for their bound. */
const ROOM_FOR_FACE = 0.04;
const ROOM_FOR_BOUND = 0.11;

export function DieView(): JSX.Element {
  const { weights } = state.value;
  const [z, setZ] = useState<number | null>(null);
  const job = useJob(mainEngine, { job: "die", weights, z });
  const roll = (): void => setZ(Math.floor(Math.random() * 10 ** DIGITS) / 10 ** DIGITS);
  const { last } = job;
  return (
    <>
      <section class="input card padded" aria-label="Load a die">
        <Weights />
        <p class="aside">Drag or type the weights. A 2 is twice as likely as a 1.</p>
      </section>
      <section class="results card" aria-label="Results">
        <Output job={job} failure={`${capitalized(job.problem?.message ?? "")}.`}>
          {last && <Uses die={last.value} request={last.request} roll={roll} />}
        </Output>
      </section>
    </>
  );
}

function Intervals({ faces, z }: { faces: Interval[]; z: number | null }): JSX.Element {
  const at = (share: number): string => `${100 * share}%`;
  const parts: JSX.Element[] = [];
  const bounds: JSX.Element[] = [];
  let [lower, lastBound] = [0, 0];
  for (const [index, { upper, upperFraction }] of faces.entries()) {
    const width = upper - lower;
    parts.push(<span style={{ width: at(width) }}>{width >= ROOM_FOR_FACE && index + 1}</span>);
    if (upper - lastBound >= ROOM_FOR_BOUND && 1 - upper >= ROOM_FOR_BOUND) {
      bounds.push(
        <span style={{ left: at(upper) }}>
          {upperFraction.length > 5 ? upper.toFixed(2) : upperFraction}
        </span>,
      );
      lastBound = upper;
    }
    lower = upper;
  }
  return (
    <figure class="intervals">
      <div
        role="img"
        aria-label="The intervals that divide the numbers from 0 to 1 among the faces"
      >
        {z !== null && <span class="pointer" style={{ left: at(z) }} />}
        <div class="interval-bar">{parts}</div>
        <div class="interval-bounds">
          <span style={{ left: 0 }}>0</span>
          {bounds}
          <span style={{ left: "100%" }}>1</span>
        </div>
      </div>
      <figcaption class="aside">
        Each face owns a part of [0, 1). A roll draws a number from there, and shows the face that
        owns it.
      </figcaption>
    </figure>
  );
}

interface UsesProps {
  die: ReplyTo<"die">;
  request: RequestFor<"die">;
  roll: () => void;
}

function Uses({ die: { faces, rolled }, request: { weights, z }, roll }: UsesProps): JSX.Element {
  const program = dieProgram(weights);
  const simulate = (): void => {
    const isOwn = String(weightsIn(state.value.program)) === String(weights);
    if (isOwn) change({ view: "simulate", rolls: "1000" });
    else open({ view: "simulate", program });
  };
  return (
    <>
      <h2 class="clipped">
        <code>{program}</code>
      </h2>
      <div class="drawn" aria-live="polite">
        <button class="primary" onClick={roll}>
          Roll it
        </button>
        {rolled !== null && (
          <>
            <DrawnDie die={{ value: String(rolled), faces: [], marks: [] }} sides={faces.length} />
            <span>
              The number drawn was {z}, which face {rolled} owns.
            </span>
          </>
        )}
      </div>
      <Intervals faces={faces} z={z} />
      <div class="toolbar">
        <button onClick={simulate}>Roll it 1,000 times</button>
        <button onClick={() => open({ view: "roll", program: DELTA, settings: [["a", program]] })}>
          Put it in the Delta game
        </button>
      </div>
      <Blocks blocks={[table(faces)]} follow={() => {}} />
    </>
  );
}

function table(faces: Interval[]): Block {
  const rows = faces.map(({ percent, fraction, upperFraction }, index) => {
    const lower = faces[index - 1]?.upperFraction ?? "0";
    return [String(index + 1), percent, fraction, `[${lower}, ${upperFraction})`];
  });
  return {
    kind: "table",
    header: ["face", "percent", "fraction", "interval"],
    rows,
    leftAligned: 0,
    bars: [],
    isCut: false,
  };
}
