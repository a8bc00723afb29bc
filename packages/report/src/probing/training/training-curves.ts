// The figure of score over training: each step at its own best layer, with the chain and the twin.
import * as Plot from '@observablehq/plot';
import type { Drawing } from '../../html/drawing.ts';
import { figureHtml, type LegendEntry } from '../../html/figure.ts';
import type { Html } from '../../html/html.ts';
import { baselineStroke, centredAxis, plot, scoreAxis, strokeOf } from '../../html/plots.ts';
import { count } from '../../html/table.ts';
import {
  bestLayerOf,
  metrics,
  type Metric,
  type ModelResult,
  type ProbingResults,
} from '../../results/results.ts';
import { hasSteps, stepsOf } from '../../results/steps.ts';
import { bandNote, chainNote, metricsNote, settingNote } from '../captions.ts';
import { listed } from '../../wording.ts';
import { scoreCurve, twinEntry } from '../curve-marks.ts';
import { chainName, metricNames } from '../probing-tables.ts';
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
  const twin = twinScore(run, metric);
  const { stroke, strokeDasharray } = twinEntry(run.model.name, series);
  const steps = stepsOf(run).map((result) => ({
    x: result.model.step!,
    layer: bestLayerOf(result, metric),
    ringed: result === bestStep(run, metric),
  }));
  return [
    Plot.ruleY(twin === null ? [] : [twin], { stroke, strokeDasharray, strokeWidth: 1.5 }),
    ...scoreCurve(steps, metric, series),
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

export function trainingCurves(results: ProbingResults, name: string): Html {
  const legend = results.models.flatMap((run, series): LegendEntry[] => {
    if (!hasSteps(run)) return [];
    const twin = run.controls?.untrainedLayers ? [twinEntry(run.model.name, series)] : [];
    return [{ name: run.model.name, ...strokeOf(series), dots: true }, ...twin];
  });
  const runs = listed(results.models.filter(hasSteps).map(({ model }) => model.name));
  return figureHtml({
    name,
    caption: `Test scores of a structural probe over the training of ${runs}, each step at its own best layer on dev. A ring marks the step that is best on dev.${bandNote(results)} ${metricsNote} ${chainNote} ${settingNote(results)}`,
    panels: metrics.map((metric) => metricPlot(results, metric)),
    legend: [...legend, { name: chainName, ...baselineStroke }],
  });
}
