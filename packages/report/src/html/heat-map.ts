import * as Plot from '@observablehq/plot';
import { ink, shortened, textWidth, type Drawing } from './drawing.ts';
import { columnPixels } from './figure.ts';
import { printable } from './html.ts';
import { centredAxis, plot } from './plots.ts';

export interface HeatMap {
  title: string;
  rows: string[];
  columns: string[];
  columnLabel: string;
  /** `row` and `column` are indices into the lists of rows and columns. */
  cells: { row: number; column: number; value: number; framed?: boolean }[];
  /** The values that get the lightest and the darkest shade. By default those of the cells. */
  range?: [number, number];
}

/** `slanted` turns the columns' names, so that the cells need not be as wide as those. */
interface Layout {
  rowHeight: number;
  slanted?: boolean;
}

export const heatMap = (map: HeatMap): Drawing => drawn(map, { rowHeight: 26 });

/** The map for a column of a paper. One that is too wide is transposed. */
export function narrowHeatMap(map: HeatMap): Drawing {
  const whole = heatMap(map);
  if (whole.width <= 1.1 * columnPixels) return whole;
  const columns = map.rows.map((row) => shortened(printable(row), 30));
  const transposed = {
    ...map,
    rows: map.columns.map((column) => `${map.columnLabel} ${column}`),
    columns,
    columnLabel: '',
    cells: map.cells.map((cell) => ({ ...cell, row: cell.column, column: cell.row })),
  };
  const level = drawn(transposed, { rowHeight: 19 });
  return level.width <= columnPixels ? level : drawn(transposed, { rowHeight: 19, slanted: true });
}

/** One hue from light to dark, which also survives grey print. Each cell shows its value. */
function drawn(
  { title, rows, columns, columnLabel, cells, range }: HeatMap,
  { rowHeight, slanted }: Layout,
): Drawing {
  const names = rows.map((row) => shortened(printable(row), 38));
  const values = cells.map(({ value }) => value);
  const [low, high] = range ?? [Math.min(...values), Math.max(...values)];
  const shade = ({ value }: { value: number }): number =>
    high > low ? (value - low) / (high - low) : 0.5;
  const digits = columns.length > (slanted ? 8 : 16) ? 2 : 3;
  const widestName = Math.max(...columns.map(textWidth));
  const cellWidth = Math.max(digits === 2 ? 31 : 46, slanted ? 0 : widestName + 8);
  const marginBottom = slanted ? widestName + 8 : 42;
  const marginLeft = 14 + Math.max(...names.map(textWidth));
  const place = { x: 'column', y: 'row' };
  return plot(title, {
    width: Math.max(marginLeft + columns.length * cellWidth + 8, textWidth(title) + 20),
    height: 30 + rows.length * rowHeight + marginBottom,
    marginBottom,
    marginLeft,
    marginRight: 8,
    padding: 0,
    x: {
      ...centredAxis,
      label: columnLabel || null,
      tickRotate: slanted ? -90 : 0,
      domain: [...columns.keys()],
      tickFormat: (at: number) => columns[at],
      tickSize: 0,
    },
    y: {
      label: null,
      domain: [...rows.keys()],
      tickFormat: (at: number) => names[at],
      tickSize: 0,
    },
    color: { type: 'linear', scheme: 'blues', domain: [0, 1], range: [0.03, 0.95] },
    marks: [
      Plot.text([printable(title)], {
        frameAnchor: 'top-left',
        dx: 4 - marginLeft,
        dy: -20,
        fontWeight: 'bold',
      }),
      Plot.cell(cells, { ...place, fill: shade, inset: 0.5 }),
      Plot.cell(
        cells.filter(({ framed }) => framed),
        { ...place, stroke: '#e69f00', strokeWidth: 3, inset: 1.5 },
      ),
      ...[ink, '#fff'].map((fill) =>
        Plot.text(
          cells.filter((cell) => shade(cell) > 0.68 === (fill !== ink)),
          {
            ...place,
            fill,
            fontSize: 12,
            text: ({ value }) => value.toFixed(digits).replace('0.', '.'),
          },
        ),
      ),
    ],
  });
}
