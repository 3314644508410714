// The editor, with the current problem underlined in it.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Problem } from "../engine/replies";
import { edit, state } from "../state/state";
import { colours } from "./colours";
import { completion } from "./completion";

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

  return <div class="editor" ref={parent} />;
}

function newEditor(parent: HTMLElement): EditorView {
  return new EditorView({
    parent,
    doc: state.value.program,
    extensions: [
      history(),
      // Tab is left alone, so that the keyboard can leave the editor.
      keymap.of([...defaultKeymap, ...historyKeymap]),
      colours,
      completion,
      bracketMatching(),
      placeholder("Type a roll, such as 4d6kh3"),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Program", tabindex: "0" }),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        const program = update.state.doc.toString();
        if (program !== state.value.program) edit({ program });
      }),
    ],
  });
}

function underlines(problem: Problem | undefined): Diagnostic[] {
  if (!problem?.range) return [];
  return [{ ...problem.range, severity: "error", message: problem.message }];
}
