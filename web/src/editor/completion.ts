// Completes keywords, the names of the program and its imports, and the built-in functions.

import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  completionKeymap,
  type CompletionResult,
  ifNotIn,
} from "@codemirror/autocomplete";
import { type Extension, Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import functions from "../../engine/pkg/built-ins.json";
import { wholeText } from "../state/imports";
import { state } from "../state/state";
import { KEYWORDS } from "./colours";

const BUILT_IN: Completion[] = [
  ...KEYWORDS.map((label) => ({ label })),
  ...functions.map(([usage = "", info]) => {
    const label = usage.slice(0, usage.indexOf("("));
    return { label, detail: usage.slice(label.length), apply: `${label}(`, info };
  }),
];

function complete(context: CompletionContext): CompletionResult | null {
  if (state.value.anyDice) return null;
  const word = context.matchBefore(/\w*/);
  // One letter may be the start of a die, and a word with a digit may be one.
  const looksLikeName = word !== null && /^[a-z_]{2,}$/i.test(word.text);
  if (!word || !(looksLikeName || context.explicit)) return null;

  const declared = wholeText({ ...state.value, program: context.state.doc.toString() }).matchAll(
    /\b(?:choose|def|for|let|pool|var) +(\w+)/g,
  );
  const names = [...new Set([...declared].map((match) => match[1] ?? ""))];
  const all = [...names.map((label) => ({ label })), ...BUILT_IN];
  if (all.some(({ label }) => label === word.text) && !context.explicit) return null;
  return { from: word.from, options: all.filter(({ label }) => label.startsWith(word.text)) };
}

/** Tab completes. Enter always starts a new line. */
const KEYS = completionKeymap.filter(({ key }) => key !== "Enter");

export const completion: Extension = [
  autocompletion({
    override: [ifNotIn(["comment", "string"], complete)],
    icons: false,
    defaultKeymap: false,
  }),
  Prec.highest(keymap.of([...KEYS, { key: "Tab", run: acceptCompletion }])),
];
