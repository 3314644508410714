// A button for each face, to tap while rolling a real die. Nothing in it moves as the rolls add up.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { sideEngine } from "../engine/engine";
import { useJob } from "../engine/use-job";
import { NameForm } from "../parts/NameForm";
import { saveFile } from "../parts/save-file";
import { announce } from "../parts/toast";
import { listenForFaces, pending, settle, undo } from "./keys";
import { NewDie } from "./NewDie";
import {
  allTallies,
  deleteTally,
  renameTally,
  selectTally,
  type Tally,
  tally,
  tap,
} from "./tallies";

const LAST_SHOWN = 8;

export function Tapper(): JSX.Element {
  const [form, setForm] = useState<"add" | "rename">();
  const current = tally.value;
  const close = (): void => setForm(undefined);
  if (form === "add") return <NewDie close={close} />;
  return (
    <>
      <div class="toolbar one-line">
        <select
          aria-label="Die to tap"
          value={current.id}
          onChange={({ currentTarget }) => {
            settle();
            selectTally(currentTarget.value);
          }}
        >
          {allTallies.value.map(({ id, name, die }) => (
            <option key={id} value={id}>
              {name === die ? name : `${name} (${die})`}
            </option>
          ))}
        </select>
        <button onClick={() => setForm("add")}>Add a die</button>
      </div>
      <Pad key={current.id} tally={current} />
      {form === "rename" ? (
        <NameForm name={current.name} rename={renameTally} close={close} />
      ) : (
        <div class="chips">
          <button disabled={current.rolls.length === 0} onClick={() => void download(current)}>
            Download the rolls
          </button>
          <button onClick={() => setForm("rename")}>Rename</button>
          <button onClick={deleteTally}>Delete</button>
        </div>
      )}
    </>
  );
}

function Pad({ tally: { die, rolls } }: { tally: Tally }): JSX.Element {
  const faces = useJob(sideEngine, { job: "faces", die }).last?.value;
  useEffect(() => faces && listenForFaces(faces), [faces]);
  const enter = (face: string): void => {
    settle();
    tap(face);
  };
  return (
    <>
      <div class="toolbar one-line">
        <p class="aside" role="status">
          {rolls.length === 1 ? "1 roll" : `${rolls.length} rolls`}
          {rolls.length > 0 && `, ending in ${rolls.slice(-LAST_SHOWN).join(" ")}`}
          {rolls.length === 0 && ". Tap a face, or type it."}
          {pending.value && <b> {pending.value}…</b>}
        </p>
        <button disabled={rolls.length === 0 && !pending.value} onClick={undo}>
          Undo
        </button>
      </div>
      <div class="faces" role="group" aria-label="Faces" data-count={faces?.length}>
        {faces?.map((face) => (
          <button key={face} aria-label={`Rolled ${face}`} onClick={() => enter(face)}>
            <b>{face}</b>
            <small>{rolls.filter((roll) => roll === face).length}</small>
          </button>
        ))}
      </div>
    </>
  );
}

async function download(tally: Tally): Promise<void> {
  const outcome = await sideEngine.runToEnd({ job: "taps", tally }).outcome;
  if (outcome.kind !== "done") return void announce("The rolls could not be written. Try again.");
  saveFile(new Blob([outcome.value], { type: "text/csv" }), `${tally.name}.csv`);
  const isPlain = /^d\d+$/i.test(tally.die);
  if (!isPlain) announce(`When you check that file, name its die: ${tally.die}`);
}
