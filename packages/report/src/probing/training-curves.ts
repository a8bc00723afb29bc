// The figure of score over training: each step at its own best layer, with the chain and the twin.
import * as Plot from '@observablehq/plot';
import { ink, type Drawing } from '../html/drawing.ts';
import { figureHtml, type LegendEntry } from '../html/figure.ts';
import type { Html } from '../html/html.ts';
import {
  baselineStroke,
  centredAxis,
  dotOf,
  plot,
  scoreAxis,
  strokeOf,
  untrainedDashes,
} from '../html/plots.ts';
import { count } from '../html/table.ts';
import { metrics, type Metric, type ModelResult, type ProbingResults } from '../results/results.ts';
import { hasSteps, stepsOf } from '../results/steps.ts';
import { chainName, metricNames } from './probing-tables.ts';
import { bestStep, twinScore } from './training-tables.ts';

const mostStepsAsTicks = 6;

/** Whether half of the steps lie in the first twentieth of the axis, as when they double. */
const crowdAtStart = (steps: number[]): boolean =>
  steps.length > 2 && 20 * steps[(steps.length - 1) >> 1]! < steps.at(-1)!;

function stepAxis(steps: number[]): Plot.ScaleOptions {
  const axis = { ...centredAxis, label: 'Step', tickFormat: count };
  const last = steps.at(-1)!;
  if (crowdAtStart(steps)) {
    const powers = Array.from(String(last), (_, power) => 10 ** power);
    const ticks = [0, ...powers.slice(1)].filter((tick) => tick >= steps[0]!);
    return { ...axis, type: 'symlog', label: 'Step, on a logarithmic scale', ticks };
  }
  const roomy = steps.slice(1).every((step, at) => step - steps[at]! >= (last - steps[0]!) / 8);
  return { ...axis, ticks: roomy && steps.length <= mostStepsAsTicks ? steps : 5 };
}

function curve(run: ModelResult, metric: Metric, series: number): Plot.Markish[] {
  const points = stepsOf(run).flatMap(({ model: { step }, best }) => {
    const { mean = null, deviation } = best[metric] ?? {};
    if (mean === null) return [];
    return [{ step, mean, low: mean - (deviation ?? 0), high: mean + (deviation ?? 0) }];
  });
  const line = strokeOf(series);
  const { stroke } = line;
  const place = { x: 'step', y: 'mean' };
  const twin = twinScore(run, metric);
  const chosen = points.filter(({ step }) => step === bestStep(run, metric)?.model.step);
  return [
    Plot.ruleY(twin === null ? [] : [twin], {
      stroke,
      strokeDasharray: untrainedDashes,
      strokeWidth: 1.5,
    }),
    Plot.areaY(points, { x: 'step', y1: 'low', y2: 'high', fill: stroke, fillOpacity: 0.18 }),
    Plot.line(points, { ...place, ...line, strokeWidth: 2 }),
    Plot.dot(points, { ...place, ...dotOf(line), r: 2.5 }),
    Plot.dot(chosen, { ...place, stroke, r: 7 }),
  ];
}

function metricPlot({ models, chain }: ProbingResults, metric: Metric): Drawing {
  const steps = new Set(models.flatMap(stepsOf).flatMap(({ model }) => model.step ?? []));
  const baseline = chain.test[metric];
  return plot(`Test ${metricNames[metric]} at each step of training`, {
    inset: 10,
    marginRight: 28,
    x: stepAxis([...steps].sort((a, b) => a - b)),
    y: { ...scoreAxis, label: metricNames[metric] },
    marks: [
      Plot.ruleY(baseline === null ? [] : [baseline], { ...baselineStroke, strokeWidth: 1.5 }),
      // A run keeps the colour that it has in the other figures.
      ...models.flatMap((run, series) => (hasSteps(run) ? curve(run, metric, series) : [])),
    ],
  });
}

export function trainingCurves(results: ProbingResults): Html {
  const { models, seeds } = results;
  const legend: LegendEntry[] = models.flatMap((run, series) =>
    hasSteps(run) ? [{ name: run.model.name, ...strokeOf(series), dots: true }] : [],
  );
  if (models.some((run) => hasSteps(run) && run.controls?.untrainedLayers))
    legend.push({ name: 'the same, untrained', stroke: ink, strokeDasharray: untrainedDashes });
  const band = seeds.length > 1 ? ' A band is one standard deviation over seeds.' : '';
  return figureHtml({
    name: 'training',
    caption: `Test scores over training, each step at its own best layer on dev. A ring marks the step that is best on dev.${band}`,
    panels: metrics.map((metric) => metricPlot(results, metric)),
    legend: [...legend, { name: chainName, ...baselineStroke }],
  });
}
