import { drawing, shortened, textWidth, type Drawing } from './drawing.ts';
import { html, scrolling, svg, type Html } from './html.ts';
import { dotOf, type Stroke } from './plots.ts';

export interface LegendEntry extends Stroke {
  name: string;
  /** Whether the series has dots. */
  dots?: boolean;
}

export interface Figure {
  name: string;
  caption: string;
  panels: Drawing[];
  legend?: LegendEntry[];
  /** Wide panels lie one below another, and scroll on a phone rather than shrink. */
  wide?: boolean;
}

const swatchWidth = 30;
const lineHeight = 20;
const margin = 12;

function swatch(entry: LegendEntry): Html {
  const { stroke, fill } = dotOf(entry);
  const dot = svg`<circle cx="15" cy="5" r="3" stroke="${stroke}" stroke-width="1.5" fill="${fill}"/>`;
  return svg`<path d="M0 5H${swatchWidth}" stroke="${stroke}" stroke-width="2" stroke-dasharray="${entry.strokeDasharray}"/>${entry.dots && dot}`;
}

const at = (x: number, y: number, shapes: Html): Html =>
  svg`<g transform="translate(${x} ${y})">${shapes}</g>`;

/** The panels and their legend as one drawing. */
function figureSvg({ caption, panels, legend = [], wide }: Figure): string {
  const widths = panels.map(({ width }) => width);
  const width = wide ? Math.max(...widths) : widths.reduce((a, b) => a + b);
  let [x, y] = [margin, margin];
  const entries = legend.map((entry) => {
    const name = shortened(entry.name, 56);
    const room = swatchWidth + 6 + textWidth(name) + margin;
    if (x > margin && x + room > width) [x, y] = [margin, y + lineHeight];
    x += room;
    return at(x - room, y, svg`${swatch(entry)}<text x="${swatchWidth + 6}" y="10">${name}</text>`);
  });
  let [left, top, height] = [0, legend.length > 0 ? y + lineHeight : 0, 0];
  const placed = panels.map((panel) => {
    const shapes = at(left, top, panel);
    height = Math.max(height, top + panel.height);
    if (wide) top += panel.height;
    else left += panel.width;
    return shapes;
  });
  return `${drawing({ width, height, label: caption }, [placed, entries]).markup}\n`;
}

/** In the page the panels stay apart and the legend is text, so that both wrap on a phone. */
export function figureHtml(figure: Figure): Html {
  const { name, caption, panels, legend = [], wide } = figure;
  const entries = legend.map(
    (entry) =>
      svg`<li><svg width="${swatchWidth}" height="10" aria-hidden="true">${swatch(entry)}</svg> ${entry.name}</li>`,
  );
  const { markup } = html`<figure id="figure-${name}">
    ${
      entries.length > 0 &&
      html`<ul class="legend">
        ${entries}
      </ul>`
    }
    ${wide ? scrolling(caption, panels) : html`<div class="side-by-side">${panels}</div>`}
    <figcaption>${caption} <span class="file">figures/${name}.svg</span></figcaption>
  </figure>`;
  return {
    markup,
    exhibits: [{ folder: 'figures', name, files: () => ({ svg: figureSvg(figure) }) }],
  };
}
