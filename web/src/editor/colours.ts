// Colours a program's words. It only sorts them by their looks; what they mean is up to the engine.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

export const KEYWORDS =
  "and called choose def else for forever given if import in let match maximize minimize not of or output repeat show until var where while".split(
    " ",
  );

const DICE = /^\d*d(?:[\d%F](?:[\da-z!]|[<>]?=(?=\d))*|w?(?=[{(]))/i;
const WORD = /^[\p{L}_][\p{L}\d_]*/u;

const language = StreamLanguage.define({
  token(stream) {
    if (stream.eatSpace()) return null;
    if (stream.match(/^#.*/)) return "comment";
    if (stream.match(/^"[^"]*"?/)) return "string";
    if (stream.match(DICE)) return "atom";
    if (stream.match(/^\d+/)) return "number";
    // By itself, `tiles` is a name like any other.
    if (stream.match(/^as +tiles\b/i)) return "keyword";
    if (stream.match(WORD)) {
      if (KEYWORDS.includes(stream.current().toLowerCase())) return "keyword";
      return stream.peek() === "(" ? "labelName" : null;
    }
    stream.next();
    return null;
  },
  languageData: { commentTokens: { line: "#" } },
});

const ANYDICE_KEYWORD = /^(?:else|function|if|loop|named|output|over|result|set|to)$/;

const anyDice = StreamLanguage.define({
  startState: () => ({ isInComment: false, openCalls: 0 }),
  token(stream, state) {
    if (state.isInComment || stream.eat("\\")) {
      stream.eatWhile(/[^\\]/);
      state.isInComment = !stream.eat("\\");
      return "comment";
    }
    if (stream.match(/^"[^"]*"?/)) return "string";
    if (stream.match(/^\d*d(?![a-z])\d*/)) return "atom";
    if (stream.match(/^\d+/)) return "number";
    if (stream.match(/^[a-z]+/)) {
      const isKeyword = state.openCalls === 0 && ANYDICE_KEYWORD.test(stream.current());
      return isKeyword ? "keyword" : "labelName";
    }
    const sign = stream.next();
    if (sign === "[") state.openCalls++;
    if (sign === "]" && state.openCalls > 0) state.openCalls--;
    return null;
  },
});

const style = HighlightStyle.define([
  { tag: tags.comment, class: "code-comment" },
  { tag: tags.string, class: "code-text" },
  { tag: tags.atom, class: "code-dice" },
  { tag: tags.number, class: "code-number" },
  { tag: tags.keyword, class: "code-keyword" },
  { tag: tags.labelName, class: "code-call" },
]);

export const colours: Extension = [language, syntaxHighlighting(style)];
export const anyDiceColours: Extension = [anyDice, syntaxHighlighting(style)];
