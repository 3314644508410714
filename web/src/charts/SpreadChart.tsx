// Many dice in one chart: a row for each, with a dot for each face.

import { Fragment, type JSX } from "preact";
import type { Spread } from "../engine/messages";

const at = (place: number): { left: string } => ({ left: `${100 * place}%` });

export function SpreadChart({ spread }: { spread: Spread }): JSX.Element {
  const { caption, axis, ticks, rows } = spread;
  return (
    <figure class="chart">
      <figcaption>{caption}</figcaption>
      <div class="spread" role="img" aria-label={`For each die, ${axis}`}>
        {rows.map(({ name, verdict, dots }, row) => (
          <Fragment key={row}>
            <span class="spread-name">{name}</span>
            <span class="spread-track">
              {ticks.map(({ place, isDue }) => (
                <i key={place} class={isDue ? "rule is-due" : "rule"} style={at(place)} />
              ))}
              {dots.map(({ place, standsOut, label }, index) => (
                <i key={index} class={standsOut ? "dot stands-out" : "dot"} style={at(place)}>
                  {label}
                </i>
              ))}
            </span>
            <span class="spread-verdict">{verdict}</span>
          </Fragment>
        ))}
        <span class="spread-track spread-axis">
          {ticks.map(({ place, label }) => (
            <i key={place} style={at(place)}>
              {label}
            </i>
          ))}
        </span>
      </div>
      <p class="aside spread-legend">{axis}</p>
    </figure>
  );
}
