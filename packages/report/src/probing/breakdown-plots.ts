import type { BreakdownName } from '@mathlens/probe/scores';
import * as Plot from '@observablehq/plot';
import { breakdownLabels } from './control-tables.ts';
import { chainNote, modelsOf, settingNote, uuasNote } from './captions.ts';
import { twinEntry } from './curve-marks.ts';
import { count } from '../html/table.ts';
import { textWidth, type Drawing } from '../html/drawing.ts';
import { figureHtml, type LegendEntry } from '../html/figure.ts';
import { html, type Html } from '../html/html.ts';
import {
  baselineStroke,
  centredAxis,
  dotOf,
  mostWithCompanions,
  plot,
  scoreAxis,
  strokeOf,
  type Stroke,
} from '../html/plots.ts';
import { chainName, modelLabel } from './probing-tables.ts';
import type { Controls, ProbingResults } from '../results/results.ts';

interface Series {
  line: Stroke;
  breakdowns: Controls['breakdowns'];
  score: 'uuas' | 'untrained' | 'chain';
}

type Slices = Controls['breakdowns'][BreakdownName];

/** A score on fewer edges or formulas is mostly noise. */
const [fewestEdges, fewestFormulas] = [30, 5];

function panel(all: Series[], by: BreakdownName): Drawing | undefined {
  const drawn = (breakdowns: Series['breakdowns']): Slices =>
    breakdowns[by].filter(
      ({ edges, formulas = fewestFormulas }) => edges >= fewestEdges && formulas >= fewestFormulas,
    );
  const slices = all.flatMap(({ breakdowns }) => drawn(breakdowns));
  if (slices.length === 0) return undefined;
  // Where a model could not read some formulas, the least count is given.
  function sizeOf(name: string): string {
    const own = slices.filter(({ group }) => group === name);
    return `(${count(Math.min(...own.map(({ formulas, edges }) => formulas ?? edges)))})`;
  }
  const groups = [...new Set(slices.map(({ group }) => group))];
  const label = `Test UUAS by ${breakdownLabels[by].toLowerCase()}`;
  const frame = { width: 400, height: 330 };
  const named = (group: string): string => `${group} ${sizeOf(group)}`;
  if (by === 'edge')
    return plot(label, {
      ...frame,
      marginLeft: 22 + Math.max(0, ...groups.map(named).map(textWidth)),
      x: { ...scoreAxis, ...centredAxis, label: 'UUAS by kind of edge', ticks: 5, inset: 6 },
      y: { domain: groups, label: null, tickFormat: named, grid: true, tickSize: 0 },
      marks: all.map(({ line, breakdowns, score }) =>
        Plot.dot(drawn(breakdowns), { x: score, y: 'group', ...dotOf(line), r: 3.5 }),
      ),
    });
  groups.sort((a, b) => parseInt(a) - parseInt(b));
  return plot(label, {
    ...frame,
    marginRight: 8,
    marginBottom: 56,
    x: {
      ...centredAxis,
      type: 'point',
      domain: groups,
      label: breakdownLabels[by],
      tickFormat: (group: string) => `${group}\n${sizeOf(group)}`,
    },
    y: { ...scoreAxis, label: 'UUAS', inset: 6 },
    marks: all.flatMap(({ line, breakdowns, score }) => [
      Plot.line(drawn(breakdowns), { x: 'group', y: score, ...line }),
      Plot.dot(drawn(breakdowns), { x: 'group', y: score, ...dotOf(line), r: 2.5 }),
    ]),
  });
}

export function breakdownPlots(results: ProbingResults): Html | undefined {
  const own = results.models.flatMap(({ model, controls }, at) =>
    controls
      ? [
          {
            name: modelLabel(model),
            line: strokeOf(at),
            twin: twinEntry(model.name, at),
            ...controls,
          },
        ]
      : [],
  );
  if (own.length === 0) return undefined;
  const twins = own.length > mostWithCompanions ? [] : own.filter((one) => one.untrainedLayers);
  const all: Series[] = [
    { line: baselineStroke, breakdowns: own[0]!.breakdowns, score: 'chain' },
    ...twins.map(({ twin: { stroke, strokeDasharray }, breakdowns }): Series => ({
      line: { stroke, strokeDasharray },
      breakdowns,
      score: 'untrained',
    })),
    ...own.map(({ line, breakdowns }): Series => ({ line, breakdowns, score: 'uuas' })),
  ];
  const panels = (['length', 'depth', 'edge'] as const).flatMap((by) => panel(all, by) ?? []);
  if (panels.length === 0)
    return html`<p>The test set is too small to plot UUAS by length, depth or kind of edge.</p>`;
  const legend = own.flatMap((one): LegendEntry[] => [
    { name: one.name, ...one.line },
    ...(twins.includes(one) ? [one.twin] : []),
  ]);
  // Results of the first release count only edges.
  const byFormula = own[0]!.breakdowns.length[0]?.formulas !== undefined;
  const least = `${fewestEdges} edges${byFormula ? ` or ${fewestFormulas} formulas` : ''}`;
  return figureHtml({
    name: 'breakdowns',
    caption: `Test UUAS of ${modelsOf(results)} at the layer that is best on dev, by the formula’s length, its tree’s depth, and the kind of edge. In parentheses is the number of test ${byFormula ? 'formulas' : 'edges'} behind a point. Groups of under ${least} are not drawn. ${uuasNote} ${chainNote} ${settingNote(results)}`,
    panels,
    legend: [...legend, { name: chainName, ...baselineStroke }].map((one) => ({
      ...one,
      dots: true,
    })),
  });
}
