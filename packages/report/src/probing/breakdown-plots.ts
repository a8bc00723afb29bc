import type { BreakdownName } from '@mathlens/probe/scores';
import * as Plot from '@observablehq/plot';
import { breakdownLabels } from './control-tables.ts';
import { ink, textWidth, type Drawing } from '../html/drawing.ts';
import { figureHtml, type LegendEntry } from '../html/figure.ts';
import type { Html } from '../html/html.ts';
import {
  baselineStroke,
  centredAxis,
  dotOf,
  mostWithCompanions,
  plot,
  scoreAxis,
  strokeOf,
  untrainedDashes,
  type Stroke,
} from '../html/plots.ts';
import { chainName, modelLabel } from './probing-tables.ts';
import type { Controls, ProbingResults } from '../results/results.ts';

interface Series {
  line: Stroke;
  breakdowns: Controls['breakdowns'];
  score: 'uuas' | 'untrained' | 'chain';
}

/** A score on fewer edges is mostly noise. */
const fewestEdges = 30;

function panel(all: Series[], by: BreakdownName): Drawing {
  const drawn = (breakdowns: Series['breakdowns']): Series['breakdowns'][BreakdownName] =>
    breakdowns[by].filter(({ edges }) => edges >= fewestEdges);
  const slices = all.flatMap(({ breakdowns }) => drawn(breakdowns));
  const groups = [...new Set(slices.map(({ group }) => group))];
  const label = `Test UUAS by ${breakdownLabels[by].toLowerCase()}`;
  const frame = { width: 400, height: 330 };
  if (by === 'edge')
    return plot(label, {
      ...frame,
      marginLeft: 22 + Math.max(0, ...groups.map(textWidth)),
      x: { ...scoreAxis, ...centredAxis, label: 'UUAS by kind of edge', ticks: 5, inset: 6 },
      y: { domain: groups, label: null, grid: true, tickSize: 0 },
      marks: all.map(({ line, breakdowns, score }) =>
        Plot.dot(drawn(breakdowns), { x: score, y: 'group', ...dotOf(line), r: 3.5 }),
      ),
    });
  groups.sort((a, b) => parseInt(a) - parseInt(b));
  return plot(label, {
    ...frame,
    marginRight: 8,
    x: { ...centredAxis, type: 'point', domain: groups, label: breakdownLabels[by] },
    y: { ...scoreAxis, label: 'UUAS', inset: 6 },
    marks: all.flatMap(({ line, breakdowns, score }) => [
      Plot.line(drawn(breakdowns), { x: 'group', y: score, ...line }),
      Plot.dot(drawn(breakdowns), { x: 'group', y: score, ...dotOf(line), r: 2.5 }),
    ]),
  });
}

export function breakdownPlots({ models }: ProbingResults): Html | undefined {
  const own = models.flatMap(({ model, controls }, at) =>
    controls ? [{ name: modelLabel(model), line: strokeOf(at), ...controls }] : [],
  );
  if (own.length === 0) return undefined;
  const twins = own.length > mostWithCompanions ? [] : own.filter((one) => one.untrainedLayers);
  const all: Series[] = [
    { line: baselineStroke, breakdowns: own[0]!.breakdowns, score: 'chain' },
    ...twins.map(({ line, breakdowns }): Series => {
      return {
        line: { ...line, strokeDasharray: untrainedDashes },
        breakdowns,
        score: 'untrained',
      };
    }),
    ...own.map(({ line, breakdowns }): Series => ({ line, breakdowns, score: 'uuas' })),
  ];
  const legend: LegendEntry[] = own.map(({ name, line }) => ({ name, ...line }));
  if (twins.length > 0)
    legend.push({ name: 'the same, untrained', stroke: ink, strokeDasharray: untrainedDashes });
  return figureHtml({
    name: 'breakdowns',
    caption: `Test UUAS at each model’s best layer, by the formula’s length, its tree’s depth, and the kind of edge. Groups of under ${fewestEdges} edges are only in the tables.`,
    panels: (['length', 'depth', 'edge'] as const).map((by) => panel(all, by)),
    legend: [...legend, { name: chainName, ...baselineStroke }].map((one) => ({
      ...one,
      dots: true,
    })),
  });
}
