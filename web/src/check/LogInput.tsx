// Takes a log as pasted text or as a file, and shows how it is to be read.

import type { JSX } from "preact";
import { Switch } from "../parts/controls";
import { fileProblem, log, read, type Reading, reading, setFile, setText } from "./log";

export function LogInput(): JSX.Element {
  const { text, fileName } = log.value;
  const isWorkbook = /\.(xlsx|xlsm|ods)$/i.test(fileName ?? "") || reading.value.sheet !== "";
  const take = (files: FileList | null | undefined): void => {
    const file = files?.[0];
    if (file) void setFile(file);
  };
  return (
    <>
      <label class="stacked">
        Rolls
        <textarea
          rows={7}
          value={text}
          spellcheck={false}
          placeholder={
            "Paste rolls such as 3 6 1 6 2, or cells from a spreadsheet.\nOr drop a text, .xlsx or .ods file here."
          }
          onInput={(event) => setText(event.currentTarget.value)}
          onPaste={(event) => {
            // Cells that were copied come with a picture of themselves.
            if (!event.clipboardData?.types.includes("text/plain"))
              take(event.clipboardData?.files);
          }}
        />
      </label>
      <div class="toolbar">
        <label class="file-button">
          Choose a file
          <input
            type="file"
            onChange={({ currentTarget }) => {
              take(currentTarget.files);
              // So that the same file can be chosen again after it has changed.
              currentTarget.value = "";
            }}
          />
        </label>
        {fileName !== undefined && <Removable words={fileName} remove={() => setText("")} />}
      </div>
      {fileProblem.value && (
        <p class="notice is-bad" role="alert">
          {fileProblem.value}
        </p>
      )}
      <ReadingField label="Die" option="die" placeholder="guess it" />
      {isWorkbook && <ReadingField label="Sheet" option="sheet" placeholder="the first" />}
      <Switch isOn={reading.value.pooled} onChange={(pooled) => read({ pooled })}>
        Test all the dice as one
      </Switch>
      <div class="chips">
        {choices(reading.value).map(([words, undo]) => (
          <Removable key={words} words={words} remove={() => read(undo)} />
        ))}
      </div>
    </>
  );
}

interface FieldProps {
  label: string;
  option: "die" | "sheet";
  placeholder: string;
}

function ReadingField({ label, option, placeholder }: FieldProps): JSX.Element {
  return (
    <label class="field">
      {label}
      <input
        value={reading.value[option]}
        placeholder={placeholder}
        autocomplete="off"
        autocapitalize="off"
        onInput={(event) => read({ [option]: event.currentTarget.value })}
      />
    </label>
  );
}

/** Each choice that was made about the log, with what undoes it. */
function choices({ columns, by, layout, skipInvalid }: Reading): [string, Partial<Reading>][] {
  const made: [string, Partial<Reading>][] = [];
  if (columns.length > 0) made.push([`Only column ${columns.join(", ")}`, { columns: [] }]);
  if (by.length > 0) made.push([`Dice by column ${by.join(", ")}`, { by: [] }]);
  if (layout) made.push([`Read as ${layout}`, { layout: null }]);
  if (skipInvalid) made.push(["Invalid values skipped", { skipInvalid: false }]);
  return made;
}

function Removable({ words, remove }: { words: string; remove: () => void }): JSX.Element {
  return (
    <button class="removable" aria-label={`Remove: ${words}`} onClick={remove}>
      {words} ×
    </button>
  );
}
