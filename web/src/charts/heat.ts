// Draws the chances of two fields together, as shaded cells.

import * as Plot from "@observablehq/plot";
import type { Figure, Point } from "../engine/messages";
import { PIXELS_PER_LETTER, STYLE, TIP, xAxis } from "./draw";

const MARGINS = { marginRight: 4, marginTop: 24, marginBottom: 42 };
const [LOWEST_ROW, TALLEST_ROW, USUAL_HEIGHT] = [9, 44, 380];
const WIDEST_COLUMN = 110;
const LINE_HEIGHT = 15;
const LONGEST_ROW_LABEL = 12;
const PIXELS_PER_DIGIT = 7;
/** The rarest cell must still differ from one that cannot come up. */
const FAINTEST = 0.1;

interface Cell extends Point {
  row: number;
}

export function isHeatMap({ series }: Figure): boolean {
  return series[0]?.mark === "cells";
}

export function likeliest({ series }: Figure): Point | undefined {
  return series.flatMap(({ points }) => points).toSorted((a, b) => b.y - a.y)[0];
}

export function drawHeatMap(figure: Figure, room: number): Element {
  const { series, scale, xLabel, yLabel } = figure;
  const columns = "names" in scale ? scale.names : [];
  const rows = series.map(({ label }) => label);
  const cells = series.flatMap(({ points }, row) => points.map((point) => ({ ...point, row })));
  const highest = likeliest(figure)?.y || 1;
  const strength = ({ y }: Cell): number => FAINTEST + ((1 - FAINTEST) * y) / highest;

  const rowLabels = rows.map(shortened);
  const marginLeft = 12 + PIXELS_PER_LETTER * longest(rowLabels);
  const sides = marginLeft + MARGINS.marginRight;
  const cellWidth = Math.min(WIDEST_COLUMN, (room - sides) / columns.length);
  const cellHeight = Math.max(LOWEST_ROW, Math.min(TALLEST_ROW, USUAL_HEIGHT / rows.length));
  const rowStep = Math.ceil(LINE_HEIGHT / cellHeight);
  const axis = xAxis(figure, cellWidth * columns.length);
  const texts = cellHeight >= LINE_HEIGHT ? textsThatFit(cells, cellWidth) : undefined;

  return Plot.plot({
    ...MARGINS,
    marginLeft,
    width: sides + cellWidth * columns.length,
    height: MARGINS.marginTop + cellHeight * rows.length + MARGINS.marginBottom,
    style: STYLE,
    color: { type: "identity" },
    x: {
      domain: [-0.5, columns.length - 0.5],
      ticks: axis.ticks,
      tickFormat: axis.tick,
      tickSize: 3,
      label: xLabel,
      labelAnchor: "center",
      labelArrow: "none",
    },
    y: {
      domain: [rows.length - 0.5, -0.5],
      ticks: [...rows.keys()].filter((row) => row % rowStep === 0),
      tickFormat: (row: number) => rowLabels[row],
      tickSize: 3,
      label: yLabel,
      labelAnchor: "top",
      labelArrow: "none",
    },
    marks: [
      Plot.frame({ stroke: "var(--line)" }),
      Plot.rect(cells, {
        x1: ({ x }: Cell) => x - 0.5,
        x2: ({ x }: Cell) => x + 0.5,
        y1: ({ row }: Cell) => row - 0.5,
        y2: ({ row }: Cell) => row + 0.5,
        inset: 0.5,
        fill: "var(--heat)",
        fillOpacity: { value: strength, scale: null },
      }),
      texts &&
        Plot.text(cells, {
          x: "x",
          y: "row",
          text: texts,
          fontSize: 11,
          fill: (cell: Cell) => inkOn(strength(cell)),
        }),
      Plot.tip(
        cells,
        Plot.pointer({
          ...TIP,
          x: "x",
          y: "row",
          maxRadius: Math.hypot(cellWidth, cellHeight) / 2,
          title: ({ x, row, text }: Cell) =>
            `${yLabel} ${rows[row]}\n${xLabel} ${columns[x]}\n${text}`,
        }),
      ),
    ],
  });
}

/** Whichever of black and white has more contrast with that shade. */
function inkOn(strength: number): string {
  return `light-dark(${strength > 0.7 ? "white" : "black"}, ${strength > 0.54 ? "black" : "white"})`;
}

/** The full percents, or else shorter ones, or else none. */
function textsThatFit(cells: Cell[], width: number): string[] | undefined {
  const brief = ({ y }: Cell): string => (y < 0.0005 ? "<0.1" : (100 * y).toFixed(1));
  const forms = [cells.map(({ text }) => text), cells.map(brief)];
  return forms.find((texts) => PIXELS_PER_DIGIT * longest(texts) + 4 <= width);
}

function longest(texts: string[]): number {
  return Math.max(...texts.map(({ length }) => length));
}

function shortened(label: string): string {
  return label.length > LONGEST_ROW_LABEL ? `${label.slice(0, LONGEST_ROW_LABEL - 1)}…` : label;
}
