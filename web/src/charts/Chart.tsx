// A chart that fits its box, with a legend whose entries hide and show the series.

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Figure } from "../engine/messages";
import { colour, draw } from "./draw";
import { drawHeatMap, isHeatMap, likeliest } from "./heat";

/** Any narrower, and the margins leave no room. */
const LEAST_WIDTH = 100;
const NONE: string[] = [];

export function Chart({ figure, hasTitle }: { figure: Figure; hasTitle?: boolean }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const labels = JSON.stringify(figure.series.map(({ label }) => label));
  const [hidden, setHidden] = useState({ among: labels, labels: NONE });
  // With other series it is another chart.
  const hiddenLabels = hidden.among === labels ? hidden.labels : NONE;
  const setHiddenLabels = (next: string[]): void => setHidden({ among: labels, labels: next });
  const isHeat = isHeatMap(figure);
  const hasLegend = !isHeat && figure.series.length > 1;
  const isHidden = (label: string): boolean => hasLegend && hiddenLabels.includes(label);

  useLayoutEffect(() => {
    const element = box.current!;
    const leftOut = new Set(
      figure.series.flatMap(({ label }, index) => (isHidden(label) ? [index] : [])),
    );
    let [drawnWidth, isGone] = [0, false];
    const redraw = (): void => {
      if (isGone || element.clientWidth === drawnWidth || element.clientWidth < LEAST_WIDTH) return;
      drawnWidth = element.clientWidth;
      const svg = isHeat ? drawHeatMap(figure, drawnWidth) : draw(figure, drawnWidth, leftOut);
      // The tables hold the same figures for those who cannot see it.
      svg.setAttribute("aria-hidden", "true");
      element.replaceChildren(svg);
    };
    redraw();
    const observer = new ResizeObserver(() => requestAnimationFrame(redraw));
    observer.observe(element);
    return () => {
      observer.disconnect();
      isGone = true;
    };
  }, [figure, hiddenLabels]);

  const toggle = (label: string): void =>
    setHiddenLabels(
      isHidden(label) ? hiddenLabels.filter((other) => other !== label) : [...hiddenLabels, label],
    );
  return (
    <figure class="chart">
      {hasTitle && <figcaption>{figure.title}</figcaption>}
      <div
        ref={box}
        role="img"
        aria-label={`${isHeat ? "Heat map" : "Chart"} of ${figure.title}: ${figure.yLabel} by ${figure.xLabel}`}
      />
      {isHeat && (
        <p class="heat-key aside">
          0% <span /> {likeliest(figure)?.text}
        </p>
      )}
      {hasLegend && (
        <div class="legend" role="group" aria-label="Series to show">
          {figure.series.map(({ label, mark }, index) => (
            <button key={index} aria-pressed={!isHidden(label)} onClick={() => toggle(label)}>
              <span class={`swatch swatch-${mark}`} style={{ background: colour(figure, index) }} />
              {label}
            </button>
          ))}
        </div>
      )}
      {figure.seriesInAll > figure.series.length && (
        <p class="aside">
          The chart shows {figure.series.length} of the {figure.seriesInAll} series.
        </p>
      )}
    </figure>
  );
}
