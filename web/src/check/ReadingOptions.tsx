// How the log is read: its grid, and the choices that are not about one column.

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { sideEngine } from "../engine/engine";
import type { Layout } from "../engine/messages";
import { useJob } from "../engine/use-job";
import { Select, Switch } from "../parts/controls";
import { Grid } from "./Grid";
import { AS_FOUND, bytes, choose, files, reading } from "./log";

/** More than any workbook that can be read, and than the first rows of any text. */
const PREVIEWED_BYTES = 40e6;

const LAYOUTS: [Layout | null, string][] = [
  [null, "As found"],
  ["rolls", "Rolls of one die, or one for each name"],
  ["columns", "Rolls, with a die in each column"],
  ["tally", "Tally: faces with their counts"],
  ["counts", "Counts of the faces, in order"],
  ["digits", "Digits: a roll to each character"],
];
const HEADERS: [boolean | null, string][] = [
  [null, "As found"],
  [true, "Is a header"],
  [false, "Is data"],
];
const SEPARATORS: [string | null, string][] = [
  [null, "As found"],
  [",", "Comma"],
  [";", "Semicolon"],
  ["\t", "Tab"],
  [" ", "Spaces"],
  ["|", "Bar"],
  [":", "Colon"],
];

export function ReadingOptions(): JSX.Element {
  const chosen = reading.value;
  const length = Math.min(files.value?.sizes[0]?.[1] ?? Infinity, PREVIEWED_BYTES);
  const start = useMemo(() => bytes.value.slice(0, length), [bytes.value]);
  const preview = useJob(sideEngine, { job: "preview", reading: chosen }, { log: start }).last
    ?.value;
  const sheets = (preview?.sheets ?? []).toSorted().map((name): [string, string] => [name, name]);
  const isAsFound = JSON.stringify(chosen) === JSON.stringify(AS_FOUND);
  return (
    <>
      {sheets.length > 1 && (
        <label class="field">
          Sheet
          <Select
            choices={sheets}
            value={preview?.sheets[0] ?? ""}
            onChange={(sheet) => choose({ ...AS_FOUND, sheet })}
          />
        </label>
      )}
      {preview && <Grid preview={preview} />}
      <label class="field one-line">
        Layout
        <Select
          choices={LAYOUTS}
          value={chosen.layout}
          onChange={(layout) => choose({ layout, faces: layout === "tally" ? chosen.faces : null })}
        />
      </label>
      <details open={chosen.skipInvalid || chosen.skipRows > 0 || undefined}>
        <summary>More ways to read it</summary>
        <MoreOptions />
      </details>
      {!isAsFound && (
        <div class="chips">
          <button onClick={() => choose(AS_FOUND)}>Forget my choices for this log</button>
        </div>
      )}
    </>
  );
}

function MoreOptions(): JSX.Element {
  const { skipRows, header, separator, skipInvalid } = reading.value;
  return (
    <div class="toolbar">
      <label class="field">
        Rows to skip
        <input
          type="number"
          min={0}
          value={skipRows || ""}
          placeholder="0"
          onInput={({ currentTarget: { value } }) =>
            choose({ skipRows: /^\d{1,9}$/.test(value) ? Number(value) : 0 })
          }
        />
      </label>
      <label class="field">
        First row
        <Select choices={HEADERS} value={header} onChange={(it) => choose({ header: it })} />
      </label>
      <label class="field">
        Separator
        <Select
          choices={SEPARATORS}
          value={separator}
          onChange={(it) => choose({ separator: it })}
        />
      </label>
      <Switch isOn={skipInvalid} onChange={(isOn) => choose({ skipInvalid: isOn })}>
        Skip values that the die cannot show
      </Switch>
    </div>
  );
}
