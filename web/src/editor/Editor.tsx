// The editor, with the current problem underlined in it.

import { defaultKeymap, history, historyKeymap, undoDepth } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { Compartment, type Extension, type Transaction } from "@codemirror/state";
import { EditorView, keymap, placeholder, type ViewUpdate } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Problem } from "../engine/messages";
import { type } from "../state/edits";
import { state } from "../state/state";
import { anyDiceColours, colours } from "./colours";
import { completion } from "./completion";
import { pasted } from "./Language";
import { Trail } from "./trail";

/** An edit that adds so many characters at once was not typed. */
const SHORTEST_PASTE = 8;

const language = new Compartment();

export function focusEditor(): void {
  document.querySelector<HTMLElement>(".cm-content")?.focus();
}

/** `problem` must be about `program` as it is now. */
export function Editor({ program, problem }: { program: string; problem?: Problem }): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);

  useLayoutEffect(() => {
    const editor = newEditor(parent.current!);
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useLayoutEffect(() => {
    const editor = view.current!;
    const insert = state.value.program;
    if (editor.state.doc.toString() !== insert) {
      editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert } });
    }
    editor.dispatch(
      setDiagnostics(editor.state, underlines(insert === program ? problem : undefined)),
    );
  }, [program, problem]);

  const { anyDice } = state.value;
  useLayoutEffect(() => {
    view.current!.dispatch({ effects: language.reconfigure(support(anyDice)) });
  }, [anyDice]);

  return <div class="editor" ref={parent} />;
}

function newEditor(parent: HTMLElement): EditorView {
  // The editor may learn of a selection only after the input that replaces it.
  let wasAllSelected = false;
  const noteSelection = (_event: Event, { state }: EditorView): void => {
    const bare = (text: string): string => text.replace(/\s/g, "");
    const selected = String(getSelection());
    wasAllSelected = selected !== "" && bare(selected) === bare(state.doc.toString());
  };
  const trail = new Trail();
  return new EditorView({
    parent,
    doc: state.value.program,
    extensions: [
      // The trail counts the steps, so the oldest must not be dropped.
      history({ minDepth: Infinity }),
      // Tab does not indent, so that the keyboard can leave the editor.
      keymap.of([...defaultKeymap, ...historyKeymap]),
      language.of([]),
      // It stays in place for both languages, since its timers would outlive it.
      completion,
      bracketMatching(),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Program", tabindex: "0" }),
      EditorView.domEventObservers({ beforeinput: noteSelection }),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        const isWhole = wasAllSelected || replacesAll(update);
        wasAllSelected = false;
        const program = update.state.doc.toString();
        const depth = undoDepth(update.state);
        if (isUndoOrRedo(update)) return trail.moveTo(depth, program);
        if (program === state.value.program) return trail.extend(depth, undefined);
        const isPasted = isPaste(update) || (isWhole && program.length >= SHORTEST_PASTE);
        if (isPasted) pasted.value = program;
        trail.extend(depth, type(program, isWhole, isPasted ? { notAnyDice: false } : {}));
      }),
    ],
  });
}

function support(isAnyDice: boolean): Extension {
  if (isAnyDice) return [anyDiceColours, placeholder("Type a program, such as output 3d6")];
  return [colours, placeholder("Type a roll, such as 4d6kh3")];
}

function replacesAll({ startState, transactions }: ViewUpdate): boolean {
  const { from, to } = startState.selection.main;
  const isAllSelected = (startState.sliceDoc(0, from) + startState.sliceDoc(to)).trim() === "";
  // Indenting or commenting out also changes all that is selected.
  const types = (it: Transaction): boolean =>
    it.isUserEvent("input.type") || it.isUserEvent("input.paste");
  return isAllSelected && transactions.some(types);
}

function isUndoOrRedo({ transactions }: ViewUpdate): boolean {
  return transactions.some((it) => it.isUserEvent("undo") || it.isUserEvent("redo"));
}

function isPaste({ changes, transactions }: ViewUpdate): boolean {
  let added = 0;
  changes.iterChanges((_from, _to, from, to) => (added += to - from));
  return added >= SHORTEST_PASTE || transactions.some((it) => it.isUserEvent("input.paste"));
}

function underlines(problem: Problem | undefined): Diagnostic[] {
  if (!problem?.range) return [];
  return [{ ...problem.range, severity: "error", message: problem.message }];
}
