import * as Plot from '@observablehq/plot';
import type { Drawing } from '../html/drawing.ts';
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
} from '../html/plots.ts';
import { metrics, type Metric, type ModelResult, type ProbingResults } from '../results/results.ts';
import { bandNote, chainNote, listed, metricsNote, modelsOf, settingNote } from './captions.ts';
import { scoreCurve, twinEntry } from './curve-marks.ts';
import { chainName, metricNames, modelLabel, probedLayers } from './probing-tables.ts';
import { publishedFor } from './published-probing.ts';

function overLayers(
  label: string,
  metric: Metric,
  layers: number[],
  marks: Plot.Markish[],
): Drawing {
  return plot(label, {
    inset: 10,
    x: {
      ...centredAxis,
      label: 'Layer',
      tickFormat: 'd',
      ticks: layers.filter((layer) => layers.length <= 13 || layer % 2 === 0),
    },
    y: { ...scoreAxis, label: metricNames[metric] },
    marks,
  });
}

function twinCurve({ model, controls }: ModelResult, metric: Metric, series: number): Plot.Markish {
  const points = (controls?.untrainedLayers ?? []).map(({ layer, test }) => [
    layer,
    test[metric].mean,
  ]);
  const { stroke, strokeDasharray } = twinEntry(model.name, series);
  // One layer makes no line.
  if (points.length === 1) return Plot.dot(points, { ...dotOf({ stroke, strokeDasharray }), r: 3 });
  return Plot.line(points, { stroke, strokeDasharray });
}

function metricPlot({ models, chain }: ProbingResults, metric: Metric): Drawing {
  const baseline = chain.test[metric];
  const curve = ({ layers, best }: ModelResult, series: number): Plot.Markish[] =>
    scoreCurve(
      layers.map((layer) => ({
        x: layer.layer,
        layer,
        ringed: layer.layer === best[metric]?.layer,
      })),
      metric,
      series,
    );
  return overLayers(`Test ${metricNames[metric]} of each layer`, metric, probedLayers(models), [
    Plot.ruleY(baseline === null ? [] : [baseline], { ...baselineStroke, strokeWidth: 1.5 }),
    ...(models.length > mostWithCompanions ? [] : models).map((model, series) =>
      twinCurve(model, metric, series),
    ),
    ...models.flatMap(curve),
  ]);
}

export function layerCurves(results: ProbingResults): Html {
  const { models } = results;
  const legend = models.flatMap(({ model, controls }, series): LegendEntry[] => {
    const twin = models.length <= mostWithCompanions ? controls?.untrainedLayers : undefined;
    return [
      { name: modelLabel(model), ...strokeOf(series), dots: true },
      ...(twin ? [{ ...twinEntry(model.name, series), dots: twin.length === 1 }] : []),
    ];
  });
  return figureHtml({
    name: 'layers',
    caption: `Test scores of a structural probe at each layer of ${modelsOf(results)}. Layer 0 is the embedding output, and a ring marks the layer that is best on dev.${bandNote(results)} ${metricsNote} ${chainNote} ${settingNote(results)}`,
    panels: metrics.map((metric) => metricPlot(results, metric)),
    legend: [...legend, { name: chainName, ...baselineStroke }],
  });
}

/** The paper's curves have axes of their own. Beside ours, the gap would read as a gain. */
export function publishedCurves({ models }: ProbingResults): Html | undefined {
  const found = models.flatMap(({ model }, series) => {
    const curves = publishedFor(model)?.curves;
    return curves ? [{ name: model.id!, curves, line: strokeOf(series) }] : [];
  });
  if (found.length === 0) return undefined;
  const layers = found[0]!.curves.uuas.map((_, at) => at + 1);
  const marks = (metric: Metric): Plot.Markish[] =>
    found.map(({ curves, line }) =>
      Plot.line(
        curves[metric].map((score, at) => [at + 1, score]),
        line,
      ),
    );
  return figureHtml({
    name: 'published-layers',
    caption: `The test scores that Reusch and Lehner (2022) give for each layer of ${listed(found.map(({ name }) => name))}, with layer 0 as the embedding output. They are on other formulas, from ARQMath, and another parser’s trees, so only their shape compares with this run’s. ${metricsNote}`,
    panels: metrics.map((metric) =>
      overLayers(`Published ${metricNames[metric]} of each layer`, metric, layers, marks(metric)),
    ),
    legend: found.map(({ name, line }) => ({ name: `${name}, as published`, ...line })),
  });
}
