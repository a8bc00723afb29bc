import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { html, type Html } from './html.ts';

/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
const colours = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000000'];
const dashes = ['none', '7 3', '2 3'];

/** How the series with this index is drawn. When the colours run out, lines are dashed. */
export function strokeOf(series: number): { stroke: string; strokeDasharray: string } {
  const round = Math.floor(series / colours.length);
  return {
    stroke: colours[series % colours.length]!,
    strokeDasharray: dashes[round % dashes.length]!,
  };
}

export const baselineStroke = { stroke: '#666666', strokeDasharray: '4 4' };

export function plot(options: Plot.PlotOptions): Html {
  const { document } = parseHTML('<html></html>');
  const frame = { width: 440, height: 310, marginLeft: 48, marginTop: 30, marginBottom: 42 };
  const drawn = Plot.plot({ ...frame, style: { fontSize: '13px' }, ...options, document });
  drawn.setAttribute('role', 'img');
  return { markup: drawn.outerHTML };
}

export function legend(entries: readonly ({ name: string } & ReturnType<typeof strokeOf>)[]): Html {
  const items = entries.map(
    ({ name, stroke, strokeDasharray }) =>
      html`<li>
        <svg width="28" height="10" aria-hidden="true">
          <path
            d="M0 5H28"
            stroke="${stroke}"
            stroke-width="2.5"
            stroke-dasharray="${strokeDasharray}"
          />
        </svg>
        ${name}
      </li>`,
  );
  return html`<ul class="legend">
    ${items}
  </ul>`;
}
