// Why a position or a rule has no answer, beside its field.

import type { JSX } from "preact";
import type { Problem } from "../engine/messages";
import { ProblemBox } from "../parts/ProblemBox";
import { followHint } from "../program/request";

export function Refusal({ problem }: { problem: Problem }): JSX.Element {
  return (
    <div class="refusal" role="status">
      <ProblemBox problem={problem} follow={followHint} />
    </div>
  );
}
