// Takes a log as pasted text or as files.

import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { FileButton } from "../parts/controls";
import * as log from "./log";
import { ReadingOptions } from "./ReadingOptions";

export function LogInput(): JSX.Element {
  const names = log.files.value?.sizes.map(([name]) => name).join(", ");
  return (
    <>
      {names === undefined ? (
        <TypedLog />
      ) : (
        <div class="toolbar one-line">
          <b>{names}</b>
          <button onClick={log.removeFiles}>
            {log.typed.value.text.trim() === "" ? "Remove" : "Back to my typed log"}
          </button>
        </div>
      )}
      <div class="toolbar">
        <FileButton multiple take={(files) => void log.setFiles(files)}>
          Choose files
        </FileButton>
        <label class="field">
          Die
          <input
            value={log.reading.value.die}
            placeholder="automatic"
            title="Such as d20 or 2d6. If this is empty, the die is worked out from the rolls."
            autocomplete="off"
            autocapitalize="off"
            onInput={(event) => log.choose({ die: event.currentTarget.value })}
          />
        </label>
      </div>
      {log.fileProblem.value && (
        <p class="notice is-bad" role="alert">
          {log.fileProblem.value}
        </p>
      )}
      {log.hasLog.value && <ReadingOptions key={log.logNumber.value} />}
    </>
  );
}

function TypedLog(): JSX.Element {
  const replacesAll = useRef(false);
  const noteSelection = ({ value, selectionStart, selectionEnd }: HTMLTextAreaElement): void => {
    replacesAll.current = value.slice(selectionStart, selectionEnd).trim() === value.trim();
  };
  return (
    <textarea
      aria-label="Rolls"
      rows={4}
      value={log.typed.value.text}
      spellcheck={false}
      placeholder="Paste rolls such as 3 6 1 6 2, or cells from a spreadsheet. Or drop text, .xlsx or .ods files here."
      onBeforeInput={(event) => noteSelection(event.currentTarget)}
      onInput={(event) => {
        log.setText(event.currentTarget.value, replacesAll.current);
        replacesAll.current = false;
      }}
      onPaste={({ clipboardData }) => {
        // Cells that were copied come with a picture of themselves.
        if (clipboardData?.files.length && !clipboardData.types.includes("text/plain")) {
          void log.setFiles([...clipboardData.files]);
        }
      }}
    />
  );
}
