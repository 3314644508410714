// From a hint, or from the roles in the grid, to a reading.

import type { Change, Layout, Preview, Reading, Role } from "../engine/messages";
import { choose, reading } from "./log";

export function followHint(changes: Change[]): void {
  for (const advised of changes) {
    const { columns, by } = reading.value;
    if (advised.kind === "die") choose({ die: advised.value ?? "" });
    if (advised.kind === "column") choose({ columns: [...columns, advised.value ?? ""] });
    if (advised.kind === "by") choose({ by: [...by, advised.value ?? ""] });
    if (advised.kind === "faces") choose({ faces: advised.value });
    if (advised.kind === "sides") choose({ sides: advised.value });
    if (advised.kind === "layout") choose({ layout: advised.value });
    if (advised.kind === "skipRows") choose({ skipRows: Number(advised.value) });
    if (advised.kind === "lastRow") choose({ lastRow: Number(advised.value) });
    if (advised.kind === "header") choose({ header: advised.value });
    if (advised.kind === "sheet") choose({ sheet: advised.value });
    if (advised.kind === "pooled") choose({ pooled: true });
    if (advised.kind === "skipInvalid") choose({ skipInvalid: true });
  }
}

/** States the role of every column, so that the others stay as they are shown. */
export function chooseRole(preview: Preview, column: number, role: Role): void {
  const isSingle = role === "faces" || role === "sides";
  const others = preview.roles.map((other) => (isSingle && other === role ? "leftOut" : other));
  const roles = others.with(column, role);
  const numbers = (...wanted: Role[]): string[] =>
    roles.flatMap((it, index) => (wanted.includes(it) ? [String(index + 1)] : []));

  const columns = numbers("rolls", "counts");
  // The columns past the grid go with its last one.
  if (preview.columns > roles.length && columns.at(-1) === String(roles.length)) {
    columns.push(`${roles.length + 1}..${preview.columns}`);
  }
  const faces = role === "rolls" ? null : (numbers("faces")[0] ?? null);
  const changes: Partial<Reading> = {
    columns,
    by: numbers("label"),
    faces,
    sides: numbers("sides")[0] ?? null,
    layout: faces ? "tally" : layoutFor(role, preview),
  };
  choose(role === "sides" ? { ...changes, die: "" } : changes);
}

/** The layout of a log with no column of faces, once a column is given this role. */
function layoutFor(role: Role, preview: Preview): Layout | null {
  const layout = preview.layout ?? reading.value.layout;
  const isCounted = layout === "tally" || layout === "counts";
  if (role === "rolls" && (isCounted || !layout)) return "columns";
  if (role === "counts" && !isCounted) return "counts";
  return layout;
}
