// The results as files, just as the command line writes them.

import type { JSX } from "preact";
import { mainEngine } from "../engine/engine";
import type { CheckRequest, Format, ProgramRequest } from "../engine/messages";
import { CopyButton } from "./controls";
import { saveFile } from "./save-file";
import { announce, dismiss, type Toast } from "./toast";

const TYPES = { csv: "text/csv", json: "application/json", svg: "image/svg+xml" };
/** Twice the size of the SVG, to stay sharp in print, unless a browser's canvas cannot hold that. */
const PNG_SCALE = 2;
const TALLEST_PNG = 16_000;
const MILLISECONDS_TO_NOTICE = 300;

interface Props {
  request: ProgramRequest | CheckRequest;
  log?: Uint8Array;
  /** The results on show are those of the request. */
  isReady: boolean;
}

export function Downloads({ request, log, isReady }: Props): JSX.Element {
  const exported = async (format: Format | "svg"): Promise<string | undefined> => {
    const file = { job: "file", of: request, format: format === "svg" ? null : format } as const;
    const writing = mainEngine.runToEnd(file, { log });
    let toast: Toast | undefined;
    const timer = window.setTimeout(() => {
      toast = announce("Writing the file…", {
        label: "Cancel",
        run: writing.stop,
        isLasting: true,
      });
    }, MILLISECONDS_TO_NOTICE);
    const outcome = await writing.outcome;
    window.clearTimeout(timer);
    if (toast) dismiss(toast);
    if (outcome.kind === "failed") announce(`There is no file: ${outcome.problem.message}`);
    return outcome.kind === "done" ? outcome.value : undefined;
  };
  const download = async (format: keyof typeof TYPES | "png"): Promise<void> => {
    const written = format === "png" ? "svg" : format;
    const text = await exported(written);
    if (text === undefined) return;
    const file = new Blob([text], { type: TYPES[written] });
    const wanted = format === "png" ? await asPng(file) : file;
    if (wanted) saveFile(wanted, `astragal-${request.job}.${format}`);
    else announce("The chart is too large for a PNG; download it as SVG.");
  };

  const formats =
    request.job === "roll" ? (["csv", "json"] as const) : (["csv", "json", "svg", "png"] as const);
  return (
    <div class="downloads" role="group" aria-label="Downloads">
      <span class="aside">Download</span>
      {formats.map((format) => (
        <button key={format} disabled={!isReady} onClick={() => void download(format)}>
          {format.toUpperCase()}
        </button>
      ))}
      <CopyButton disabled={!isReady} text={() => exported("markdown")}>
        Copy as Markdown
      </CopyButton>
    </div>
  );
}

async function asPng(svg: Blob): Promise<Blob | null> {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode();
  URL.revokeObjectURL(image.src);
  const scale = Math.min(PNG_SCALE, TALLEST_PNG / image.height);
  if (scale < 1) return null;
  const canvas = document.createElement("canvas");
  canvas.width = scale * image.width;
  canvas.height = scale * image.height;
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
