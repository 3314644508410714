// The best play: its value, then rules, maps and tables for the whole game or for one position.

import type { JSX } from "preact";
import { MapChart } from "../charts/MapChart";
import type { Advised, Block } from "../engine/messages";
import { Blocks } from "../parts/Blocks";
import { Notes } from "../program/Report";
import { followHint, positionOf } from "../program/request";
import { state } from "../state/state";
import { PositionBar } from "./PositionBar";
import { Refusal } from "./Refusal";
import { RulesBar } from "./RulesBar";

export function Advice({ advised }: { advised: Advised }): JSX.Element {
  const { best, positionProblem, ruleProblem } = advised;
  // The first block is a title that names the goal, as the next does.
  const [, headline, ...rest] = best.blocks;
  const hasHeadline = headline?.kind === "text";
  const blocks = hasHeadline ? rest : best.blocks;
  // The rules come before the maps, and the tables of the choices after them.
  const isOfChoice = (block: Block): boolean =>
    block.kind === "heading" &&
    best.choices.some(([name]) => block.text.startsWith(`${name} (line`));
  const firstTable = best.rules.length > 0 ? Math.max(blocks.findIndex(isOfChoice), 0) : 0;
  const hasRules = positionOf(state.value).length === 0 && best.choices.length > 0;
  return (
    <>
      {hasHeadline && <h2>{headline.text}</h2>}
      <PositionBar variables={best.variables} />
      {positionProblem && <Refusal problem={positionProblem} />}
      {hasRules && <RulesBar best={best} problem={ruleProblem} />}
      <Notes notes={best.notes} />
      <Blocks blocks={blocks.slice(0, firstTable)} follow={followHint} />
      {best.maps.map((map, index) => (
        <MapChart key={index} map={map} />
      ))}
      <Blocks blocks={blocks.slice(firstTable)} follow={followHint} />
    </>
  );
}
