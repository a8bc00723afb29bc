import { drawing, shortened, textWidth, type Drawing } from './drawing.ts';
import { html, scrolling, svg, type Html } from './html.ts';
import { figureLatex } from './table-formats.ts';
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
  /** The panels for a column of a paper, if the others would be too small to read there. */
  narrow?(): Drawing[];
}

const swatchWidth = 30;
const lineHeight = 20;
const margin = 12;
/** A column shows at least this many pixels, which makes text about 7 points high. */
export const columnPixels = 440;

function swatch(entry: LegendEntry): Html {
  const { stroke, fill } = dotOf(entry);
  const dot = svg`<circle cx="15" cy="5" r="3" stroke="${stroke}" stroke-width="1.5" fill="${fill}"/>`;
  return svg`<path d="M0 5H${swatchWidth}" stroke="${stroke}" stroke-width="2" stroke-dasharray="${entry.strokeDasharray}"/>${entry.dots && dot}`;
}

const at = (x: number, y: number, shapes: Html): Html =>
  svg`<g transform="translate(${x} ${y})">${shapes}</g>`;

/** Rows of as many panels as fit in the width. */
function inRows(panels: Drawing[], width: number): Drawing[][] {
  const rows: Drawing[][] = [];
  let room = 0;
  for (const panel of panels) {
    if (panel.width > room) {
      rows.push([]);
      room = width;
    }
    rows.at(-1)!.push(panel);
    room -= panel.width;
  }
  return rows;
}

/** The panels and their legend as one drawing. */
function laidOut({ caption, legend = [] }: Figure, panels: Drawing[], width: number): Drawing {
  let [x, y] = [margin, margin];
  const entries = legend.map((entry) => {
    const name = shortened(entry.name, 56);
    const room = swatchWidth + 6 + textWidth(name) + margin;
    if (x > margin && x + room > width) [x, y] = [margin, y + lineHeight];
    x += room;
    return at(x - room, y, svg`${swatch(entry)}<text x="${swatchWidth + 6}" y="10">${name}</text>`);
  });
  let top = legend.length > 0 ? y + lineHeight : 0;
  const placed = inRows(panels, width).map((row) => {
    let left = (width - row.reduce((sum, panel) => sum + panel.width, 0)) / 2;
    const shapes = row.map((panel) => {
      left += panel.width;
      return at(left - panel.width, top, panel);
    });
    top += Math.max(...row.map(({ height }) => height));
    return shapes;
  });
  return drawing({ width, height: top, label: caption }, [placed, entries]);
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
    <figcaption>${caption} <span class="file">figures/${name}.svg, .pdf, .tex</span></figcaption>
  </figure>`;
  const widths = panels.map(({ width }) => width);
  const width = wide ? Math.max(...widths) : widths.reduce((a, b) => a + b);
  const files = (): Record<string, string> => ({
    svg: `${laidOut(figure, panels, width).markup}\n`,
    tex: figureLatex(caption, name),
  });
  function forColumn(): Drawing {
    const narrow = figure.narrow?.() ?? panels;
    return laidOut(figure, narrow, Math.max(columnPixels, ...narrow.map(({ width }) => width)));
  }
  return { markup, exhibits: [{ folder: 'figures', name, files, forColumn }] };
}
