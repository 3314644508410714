// Hands a file to the browser's downloads.

const KEEP_FILE_MILLISECONDS = 60_000;

export function saveFile(file: Blob, name: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = name;
  link.click();
  window.setTimeout(() => URL.revokeObjectURL(link.href), KEEP_FILE_MILLISECONDS);
}
