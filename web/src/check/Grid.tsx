// The first rows of the log, with a role to pick above each column.

import type { JSX } from "preact";
import type { Preview, Role } from "../engine/messages";
import { Select } from "../parts/controls";
import { chooseRole } from "./choices";

const ROLES: [Role, string][] = [
  ["rolls", "Rolls"],
  ["counts", "Counts"],
  ["faces", "Faces"],
  ["label", "Names"],
  ["sides", "Sides"],
  ["leftOut", "Ignore"],
];

export function Grid({ preview }: { preview: Preview }): JSX.Element {
  const { header, rows, roles, columns, hasMoreRows } = preview;
  return (
    <div class="table grid">
      <div class="scroller" tabIndex={0} role="group" aria-label="The start of the log">
        <table>
          <thead>
            <tr>
              {roles.map((role, column) => (
                <td key={column} class={`is-${role}`}>
                  <Select
                    aria-label={`Role of column ${column + 1}`}
                    choices={
                      isNeeded(preview, column) ? ROLES.filter(([it]) => it !== "leftOut") : ROLES
                    }
                    value={role === "unseen" ? "leftOut" : role}
                    onChange={(chosen) => chooseRole(preview, column, chosen)}
                  />
                </td>
              ))}
            </tr>
            {header && (
              <tr>{header.map((cell) => (cell ? <th scope="col">{cell}</th> : <td />))}</tr>
            )}
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr>
                {row.map((cell, column) => (
                  <td class={`is-${roles[column]}`}>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {columns > roles.length && (
        <p class="aside">
          These are the first {hasMoreRows && "rows and "}
          {roles.length} of {columns} columns. The rest go with the last one here.
        </p>
      )}
    </div>
  );
}

/** The layout cannot do without this column, until another is given its role. */
function isNeeded({ roles, layout }: Preview, column: number): boolean {
  const role = roles[column];
  const isAlone = roles.filter((other) => other === role).length === 1;
  const namesRows = role === "label" && (layout === "tally" || layout === "counts");
  return isAlone && (role === "rolls" || role === "counts" || role === "faces" || namesRows);
}
