// Completes keywords, the program's own names, and the functions that the manual lists.

import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  ifNotIn,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import manual from "../../../docs/language.md?raw";
import { state } from "../state/state";
import { KEYWORDS } from "./colours";

const BUILT_IN: Completion[] = [...KEYWORDS.map((label) => ({ label })), ...functions()];

/** The calls in the first column of the manual's tables, up to its list of statements. */
function functions(): Completion[] {
  const found: Completion[] = [];
  const tables = manual.slice(manual.indexOf("## Expressions"), manual.indexOf("## Statements"));
  for (const [, forms = "", meaning = ""] of tables.matchAll(/^\| (.*?) \| (.*) \|$/gm)) {
    for (const [, label = "", detail] of forms.matchAll(/`(\w+)(\(.*?\))`/g)) {
      found.push({ label, detail, apply: `${label}(`, info: meaning.replaceAll("`", "") });
    }
  }
  return found;
}

function complete(context: CompletionContext): CompletionResult | null {
  if (state.value.anyDice) return null;
  const word = context.matchBefore(/\w*/);
  // One letter may be the start of a die, and a word with a digit may be one.
  const looksLikeName = word !== null && /^[a-z_]{2,}$/i.test(word.text);
  if (!word || !(looksLikeName || context.explicit)) return null;

  const declared = context.state.doc
    .toString()
    .matchAll(/\b(?:choose|def|for|let|pool|var) +(\w+)/g);
  const names = [...new Set([...declared].map((match) => match[1] ?? ""))];
  const all = [...names.map((label) => ({ label })), ...BUILT_IN];
  // Enter must start a new line after a word that is whole.
  if (all.some(({ label }) => label === word.text) && !context.explicit) return null;
  return { from: word.from, options: all.filter(({ label }) => label.startsWith(word.text)) };
}

export const completion: Extension = autocompletion({
  override: [ifNotIn(["comment", "string"], complete)],
  icons: false,
});
