import { drawing, shortened, type Drawing } from '../html/drawing.ts';
import { svg, type Html } from '../html/html.ts';

/** A formula's gold tree and the tree that a probe reads. Heads count from 1, with 0 at the root. */
export interface PredictedTree {
  latex: string;
  tokens: string[];
  heads: number[];
  predicted: number[];
  /** The n × n predicted distances. */
  distances: ArrayLike<number>;
}

interface Arc {
  from: number;
  to: number;
  /** Whether the other tree has it too. */
  shared: boolean;
  /** One more than the highest arc under it. */
  level: number;
}

function arcsOf(heads: number[], other: number[]): Arc[] {
  const arcs = heads
    .flatMap((head, token) => {
      const [from, to] = [Math.min(token, head - 1), Math.max(token, head - 1)];
      const shared = other[from] === to + 1 || other[to] === from + 1;
      return head === 0 ? [] : [{ from, to, shared, level: 0 }];
    })
    .sort((a, b) => a.to - a.from - (b.to - b.from));
  for (const arc of arcs) {
    const under = arcs.filter(({ from, to }) => from >= arc.from && to <= arc.to);
    arc.level = 1 + Math.max(...under.map(({ level }) => level));
  }
  return arcs;
}

export function edgesFound({ heads, predicted }: PredictedTree): { right: number; edges: number } {
  const arcs = arcsOf(predicted, heads);
  return { right: arcs.filter(({ shared }) => shared).length, edges: arcs.length };
}

export const arcsCaption =
  'Gold edges are above, and the probe’s below. An edge that the other tree lacks is dashed.';

/** The advance of a monospace font of 14 px. */
const character = 8.5;
const gutter = 48;
const riseOf = (level: number): number => 6 + 13 * level;

export function arcsDrawing(tree: PredictedTree): Drawing {
  const { tokens, heads, predicted } = tree;
  const labels = tokens.map((token) => shortened(token, 17));
  let right = gutter;
  const centres = labels.map((label) => {
    const width = 2 * Math.ceil(([...label].length * character) / 2 + 8);
    return (right += width) - width / 2;
  });
  const [above, below] = [arcsOf(heads, predicted), arcsOf(predicted, heads)];
  const roomFor = (arcs: Arc[]): number => 8 + riseOf(Math.max(1, ...arcs.map((arc) => arc.level)));
  const [top, bottom] = [roomFor(above), roomFor(above) + 26];

  function curve({ from, to, shared, level }: Arc, base: number, side: 1 | -1): Html {
    const [left, end] = [centres[from]! + 2, centres[to]! - 2];
    // A cubic curve reaches three quarters of the way to its handles.
    const handle = base + side * Math.round((4 * riseOf(level)) / 3);
    const colour = !shared ? '#d55e00' : side < 0 ? 'currentColor' : '#0072b2';
    return svg`<path class="${side < 0 ? 'gold' : 'predicted'}" d="M${left} ${base}C${left} ${handle} ${end} ${handle} ${end} ${base}" stroke="${colour}" stroke-dasharray="${shared ? 'none' : '5 3'}"/>`;
  }

  const { right: found, edges } = edgesFound(tree);
  const label = `The probe finds ${found} of the ${edges} gold edges`;
  return drawing({ width: right + 4, height: bottom + roomFor(below), label }, [
    svg`<g fill="#555"><text y="${top - 6}">gold</text><text y="${bottom + 14}">probe</text></g>`,
    svg`<g fill="none" stroke-width="1.6">${above.map((arc) => curve(arc, top, -1))}${below.map((arc) => curve(arc, bottom, 1))}</g>`,
    svg`<g font-family="monospace" font-size="14" text-anchor="middle">${labels.map((text, at) => svg`<text x="${centres[at]}" y="${top + 18}">${text}</text>`)}</g>`,
  ]);
}
