// Typing over the text starts other work, so one editor's history runs through several.

import type { Work } from "../state/drafts";
import { retrace } from "../state/edits";
import { state } from "../state/state";

interface Stretch {
  /** The depth of the editor's history at which it starts. */
  depth: number;
  /** As it was last left. */
  work: Work;
}

/** Knows which work each step of the history belongs to. */
export class Trail {
  private readonly stretches: Stretch[] = [{ depth: 0, work: state.value }];
  private place = 0;

  /** After an edit, which leaves nothing to redo. `left` is the work that it typed over. */
  extend(depth: number, left: Work | undefined): void {
    this.stretches.length = this.place + 1;
    if (!left) return;
    this.stretches[this.place]!.work = left;
    this.stretches.push({ depth, work: state.value });
    this.place++;
  }

  /** After Undo or Redo. */
  moveTo(depth: number, program: string): void {
    const from = this.place;
    this.stretches[from]!.work = state.value;
    this.place = this.stretches.findLastIndex((stretch) => stretch.depth <= depth);
    retrace(program, this.place === from ? undefined : this.stretches[this.place]!.work);
  }
}
