// The least that makes a workbook, with one column of rolls.

import { strToU8, zipSync } from "fflate";

function zipped(files: Record<string, string>): Buffer {
  const entries = Object.entries(files).map(([name, text]) => [name, strToU8(text)] as const);
  return Buffer.from(zipSync(Object.fromEntries(entries)));
}

export function xlsx(...sheets: number[][]): Buffer {
  const row = (roll: number, place: number): string =>
    `<row r="${place + 1}"><c r="A${place + 1}"><v>${roll}</v></c></row>`;
  const kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const link = (id: number, kind: string, target: string): string =>
    `<Relationship Id="rId${id}" Type="${kinds}/${kind}" Target="${target}"/>`;
  const files: Record<string, string> = {};
  let [tabs, links] = ["", ""];
  for (const [place, rolls] of sheets.entries()) {
    const [id, path] = [place + 1, `worksheets/sheet${place + 1}.xml`];
    tabs += `<sheet name="Rolls ${id}" sheetId="${id}" r:id="rId${id}"/>`;
    links += link(id, "worksheet", path);
    files[`xl/${path}`] =
      `<worksheet><sheetData>${rolls.map(row).join("")}</sheetData></worksheet>`;
  }
  return zipped({
    "_rels/.rels": `<Relationships>${link(1, "officeDocument", "xl/workbook.xml")}</Relationships>`,
    "xl/workbook.xml": `<workbook xmlns:r="${kinds}"><sheets>${tabs}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${links}</Relationships>`,
    ...files,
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
