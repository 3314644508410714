// Draws one of the library's figures with Observable Plot.

import * as Plot from "@observablehq/plot";
import type { Figure, Point, Series } from "../engine/messages";

const PALETTE_SIZE = 7;
const SYMBOLS = ["circle", "square", "diamond", "triangle", "star", "cross", "wye"] as const;
const FEW_NAMES = 7;
const LONGEST_NAME = 16;
const MOST_DOTS = 60;
const MOST_TIP_LINES = 12;
const SIDE_MARGINS = 70;

export const PIXELS_PER_LETTER = 7.5;
export const STYLE = { fontSize: "12px", fontFamily: "inherit", overflow: "visible" };
export const TIP = { fill: "var(--card)", fontSize: 13, lineHeight: 1.3 };

export function colour(figure: Figure, index: number): string {
  const { series } = figure;
  const mark = series[index]?.mark;
  if (mark === "levels" || mark === "intervals") return `var(--${mark})`;
  return nthColour(index, series.length);
}

export function nthColour(index: number, count: number): string {
  if (count <= PALETTE_SIZE) return `var(--series-${index + 1})`;
  return `oklch(var(--ramp-lightness) 0.15 ${290 - (265 * index) / (count - 1)})`;
}

/** `hidden` holds the places of the series to leave out. */
export function draw(figure: Figure, width: number, hidden: ReadonlySet<number>): Element {
  const axis = xAxis(figure, width - SIDE_MARGINS);
  const shown = figure.series.filter((_, index) => !hidden.has(index));
  const bars = shown.filter((series) => series.mark === "bars");
  const pixel = (axis.domain[1] - axis.domain[0]) / (width - SIDE_MARGINS);
  const room = figure.gap > 4 * pixel ? 0.82 * figure.gap : Math.max(figure.gap, 1.5 * pixel);

  const marks = shown.map((series) => {
    const index = figure.series.indexOf(series);
    const paint = colour(figure, index);
    if (series.mark !== "bars") return strokes(series, index, paint, room);
    const left = room * (bars.indexOf(series) / bars.length - 0.5);
    return Plot.rectY(series.points, {
      x1: (point: Point) => point.x + left,
      x2: (point: Point) => point.x + left + room / bars.length,
      y1: 0,
      y2: "y",
      fill: paint,
    });
  });
  const tips = tipsOf(shown, (x) => `${figure.xLabel} ${axis.label(x)}`);
  return Plot.plot({
    width,
    height: Math.round(Math.min(360, Math.max(240, 0.48 * width))),
    marginLeft: 52,
    marginRight: 14,
    marginTop: 28,
    marginBottom: 42,
    style: STYLE,
    x: {
      domain: axis.domain,
      ticks: axis.ticks,
      tickFormat: axis.tick,
      label: figure.xLabel,
      labelAnchor: "center",
      labelArrow: "none",
    },
    y: {
      grid: true,
      nice: true,
      zero: figure.isChance || bars.length > 0,
      ticks: 6,
      tickSize: 0,
      tickFormat: figure.isChance ? percent : undefined,
      label: figure.yLabel,
      labelArrow: "none",
    },
    marks: [
      marks,
      Plot.ruleX(tips, Plot.pointerX({ x: "x", strokeOpacity: 0.35 })),
      Plot.tip(
        tips,
        Plot.pointerX({
          ...TIP,
          x: "x",
          y: "y",
          title: "text",
          preferredAnchor: "left",
          pointerSize: 16,
        }),
      ),
    ],
  });
}

function strokes(
  { mark, points }: Series,
  index: number,
  paint: string,
  room: number,
): Plot.Markish {
  if (mark === "intervals") {
    return Plot.ruleX(points, { x: "x", y1: "low", y2: "y", stroke: paint, marker: "tick" });
  }
  if (mark === "levels") {
    const [x1, x2] = [-0.56, 0.56].map((side) => (point: Point) => point.x + side * room);
    return Plot.ruleY(points, { y: "y", x1, x2, stroke: paint, strokeWidth: 2.5 });
  }
  const line = Plot.line(points, { x: "x", y: "y", stroke: paint, strokeWidth: 2 });
  if (points.length > MOST_DOTS) return line;
  const symbol = SYMBOLS[index % SYMBOLS.length];
  return [line, Plot.dot(points, { x: "x", y: "y", fill: paint, r: 3.5, symbol })];
}

/** For each place along the axis, what every series has there. */
function tipsOf(shown: Series[], heading: (x: number) => string): Point[] {
  const tips = new Map<number, { y: number; lines: string[] }>();
  for (const { label, points } of shown) {
    for (const { x, y, text } of points) {
      const tip = tips.get(x) ?? { y, lines: [heading(x)] };
      tip.y = Math.max(tip.y, y);
      if (tip.lines.length < MOST_TIP_LINES)
        tip.lines.push(shown.length > 1 ? `${label}: ${text}` : text);
      tips.set(x, tip);
    }
  }
  return [...tips].map(([x, { y, lines }]) => ({ x, y, low: null, text: lines.join("\n") }));
}

interface Axis {
  domain: [number, number];
  ticks: number[];
  label: (x: number) => string;
  /** The label, cut to the room between ticks. */
  tick: (x: number) => string;
}

export function xAxis({ scale, gap }: Figure, length: number): Axis {
  const letters = length / PIXELS_PER_LETTER;
  const span = "names" in scale ? Math.max(scale.names.length - 1, 0) : scale.span;
  const margin = Math.max(0.6 * gap, span / 100);
  const domain: [number, number] = [-margin, span + margin];
  const ticks: number[] = [];

  if ("names" in scale) {
    const { names } = scale;
    const longest = names.reduce((most, name) => Math.max(most, name.length), 0);
    // A few names are all shown, cut short. Of many, only some are, and those in full.
    const each = names.length <= FEW_NAMES ? 1 : Math.min(longest + 2, LONGEST_NAME);
    const step = Math.ceil((each * names.length) / letters);
    for (let x = 0; x < names.length; x += step) ticks.push(x);
    const room = Math.floor(letters / ticks.length);
    const label = (x: number): string => names[x] ?? "";
    const tick = (x: number): string =>
      label(x).length > room ? `${label(x).slice(0, room - 1)}…` : label(x);
    return { domain, ticks, label, tick };
  }

  const origin = BigInt(scale.origin);
  const label = (x: number): string => String(origin + BigInt(Math.round(x)));
  const longest = Math.max(label(0).length, label(span).length);
  const step = roundStep((span * (longest + 2)) / letters);
  const first = Number(((-origin % BigInt(step)) + BigInt(step)) % BigInt(step));
  // A long label at the very end would run off the page.
  const last = longest > 5 ? span * (1 - longest / 2 / letters) : span;
  for (let x = first; x <= last; x += step) ticks.push(x);
  return { domain, ticks, label, tick: label };
}

/** The least of 1, 2, 5, 10, 20 and so on that is at least `size`. */
function roundStep(size: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(size, 1)));
  return unit * ([1, 2, 5].find((digit) => digit * unit >= size) ?? 10);
}

function percent(chance: number): string {
  return `${Number((100 * chance).toPrecision(6))}%`;
}
