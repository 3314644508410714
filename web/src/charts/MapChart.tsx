// The best option over two variables, as coloured cells.

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { MapAxis, OptionMap } from "../engine/messages";
import { nthColour } from "./draw";

const MOST_LEGEND_ENTRIES = 24;

export function MapChart({ map }: { map: OptionMap }): JSX.Element {
  return useMemo(() => drawMap(map), [map]);
}

function drawMap({ title, caption, x, y, options, strips }: OptionMap): JSX.Element {
  const paths = options.map(() => "");
  for (const strip of strips) {
    paths[strip.option] += `M${strip.x} ${y.cells - strip.y}h1v${-strip.height}h-1z`;
  }
  const colour = (option: number): string => nthColour(option, options.length);
  return (
    <figure class="chart">
      <figcaption>
        {title} {caption}
      </figcaption>
      <div
        class={y.name ? "map" : "map is-strip"}
        role="img"
        aria-label={`Map of the best option by ${[x.name, y.name].filter(Boolean).join(" and ")}`}
      >
        <span class="map-y-name">{y.name}</span>
        <span class="map-y">{ticks(y, "bottom")}</span>
        <svg viewBox={`0 0 ${x.cells} ${y.cells}`} preserveAspectRatio="none">
          {paths.map((path, option) => (
            <path d={path} style={{ fill: colour(option) }}>
              <title>{options[option]}</title>
            </path>
          ))}
        </svg>
        <span class="map-x">{ticks(x, "left")}</span>
        <span class="map-x-name">{x.name}</span>
      </div>
      <div class="legend">
        {options.slice(0, MOST_LEGEND_ENTRIES).map((label, option) => (
          <span class="key">
            <span class="swatch swatch-bars" style={{ background: colour(option) }} />
            {label}
          </span>
        ))}
      </div>
    </figure>
  );
}

function ticks(axis: MapAxis, from: "left" | "bottom"): JSX.Element[] {
  return axis.ticks.map(([cell, label]) => (
    <i style={{ [from]: `${(100 * (cell + 0.5)) / axis.cells}%` }}>{label}</i>
  ));
}
