// How the log is read: its grid, and the choices that are not about one column.

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { sideEngine } from "../engine/engine";
import type { Layout, Preview } from "../engine/messages";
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
      {preview && !isOneLine(preview) && <Grid preview={preview} />}
      <label class="field one-line">
        Layout
        <Select
          choices={LAYOUTS}
          value={chosen.layout}
          onChange={(layout) => choose({ layout, faces: layout === "tally" ? chosen.faces : null })}
        />
      </label>
      <details
        open={chosen.skipInvalid || chosen.skipRows > 0 || chosen.lastRow !== null || undefined}
      >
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
  const { skipRows, lastRow, header, separator, skipInvalid } = reading.value;
  return (
    <div class="toolbar">
      <LineField
        label="Rows to skip"
        value={skipRows}
        onChange={(it) => choose({ skipRows: it ?? 0 })}
      />
      <LineField label="Last row" value={lastRow} onChange={(it) => choose({ lastRow: it })} />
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

interface LineFieldProps {
  label: string;
  value: number | null;
  onChange: (value: number | null) => void;
}

function LineField({ label, value, onChange }: LineFieldProps): JSX.Element {
  return (
    <label class="field">
      {label}
      <input
        type="number"
        min={1}
        value={value || ""}
        onInput={({ currentTarget: { value: text } }) =>
          onChange(/^[1-9]\d{0,8}$/.test(text) ? Number(text) : null)
        }
      />
    </label>
  );
}

/** A plain line of rolls has no columns to speak of. */
function isOneLine({ header, rows, roles }: Preview): boolean {
  return !header && rows.length === 1 && roles.every((role) => role === "rolls");
}
