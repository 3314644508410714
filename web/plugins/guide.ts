// Builds the page's help, with the tables and paragraphs that it takes from the manual.

import { readFileSync } from "node:fs";
import { Marked, type Token, type Tokens } from "marked";
import type { Plugin } from "vite";
import type { Entry, Section } from "../src/help/sections";

const AS_GUIDE = "?guide";

const marked = new Marked({
  renderer: {
    // The address holds the program, and the manual is not part of the page.
    link({ tokens }) {
      return this.parser.parseInline(tokens);
    },
  },
});

export function guide(): Plugin {
  return {
    name: "guide",
    enforce: "pre",
    load(id) {
      if (!id.endsWith(AS_GUIDE)) return null;
      const sections: Section[] = [];
      for (const token of read(id.slice(0, -AS_GUIDE.length))) {
        if (token.type === "heading")
          sections.push({ title: (token as Tokens.Heading).text, entries: [] });
        else sections.at(-1)?.entries.push(...entries(token));
      }
      return `export default ${JSON.stringify(sections)};`;
    },
  };
}

function read(path: string | URL): Token[] {
  return marked.lexer(readFileSync(path, "utf8"));
}

function entries(token: Token): Entry[] {
  if (token.type === "code") {
    const { text, lang = "" } = token as Tokens.Code;
    const [language, view = "odds"] = lang.split(" ");
    return [{ kind: "example", text, anyDice: language === "anydice", view }];
  }
  if (token.type !== "paragraph") return [];
  const line = token.raw.trim();
  const [, kind, file, wanted = ""] = /^@(\w+) (\S+) \| (.*)/.exec(line) ?? [];
  if (!kind) return [paragraph(line)];

  const manual = read(new URL(`../../docs/${file}`, import.meta.url));
  const matches = manual.map((it) => {
    if (kind === "table" && it.type === "table")
      return rows(it as Tokens.Table, wanted.split(" | "));
    return it.type === "paragraph" && it.raw.startsWith(wanted) ? [paragraph(it.raw)] : [];
  });
  const found = matches.findLast((it) => it.length > 0);
  if (!found) throw new Error(`The manual has nothing for: ${line}`);
  return found;
}

function paragraph(text: string): Entry {
  return { kind: "words", text, html: marked.parse(text, { async: false }) };
}

/** Two columns of a table as terms and their meanings; none if it lacks one of them. */
function rows(table: Tokens.Table, headings: string[]): Entry[] {
  const columns = headings.map((heading) => table.header.findIndex(({ text }) => text === heading));
  if (columns.includes(-1)) return [];
  return table.rows.map((row) => {
    const [term, meaning] = columns.map((it) =>
      marked.parseInline(row[it]!.text, { async: false }),
    );
    const text = row.map((cell) => cell.text).join(" ");
    return { kind: "words", text, html: `<dl><dt>${term}</dt><dd>${meaning}</dd></dl>` };
  });
}
