// The least that makes a workbook, with one column of rolls.

import { strToU8, zipSync } from "fflate";

function zipped(files: Record<string, string>): Buffer {
  const entries = Object.entries(files).map(([name, text]) => [name, strToU8(text)] as const);
  return Buffer.from(zipSync(Object.fromEntries(entries)));
}

export function xlsx(rolls: number[]): Buffer {
  const rows = rolls.map(
    (roll, row) => `<row r="${row + 1}"><c r="A${row + 1}"><v>${roll}</v></c></row>`,
  );
  const kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const link = (kind: string, target: string): string =>
    `<Relationships><Relationship Id="rId1" Type="${kinds}/${kind}" Target="${target}"/></Relationships>`;
  return zipped({
    "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
    "xl/workbook.xml": `<workbook xmlns:r="${kinds}"><sheets><sheet name="Rolls" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
    "xl/worksheets/sheet1.xml": `<worksheet><sheetData>${rows.join("")}</sheetData></worksheet>`,
  });
}

export function ods(rolls: number[]): Buffer {
  const row = (roll: number): string =>
    `<table:table-row><table:table-cell office:value-type="float" office:value="${roll}"/></table:table-row>`;
  return zipped({
    mimetype: "application/vnd.oasis.opendocument.spreadsheet",
    "META-INF/manifest.xml": "<manifest:manifest/>",
    "content.xml": `<office:document-content><office:body><office:spreadsheet><table:table table:name="Rolls">${rolls.map(row).join("")}</table:table></office:spreadsheet></office:body></office:document-content>`,
  });
}
