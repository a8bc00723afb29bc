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
  type Stroke,
} from '../html/plots.ts';
import { metrics, type Metric, type ModelResult, type ProbingResults } from '../results/results.ts';
import { bandNote, chainNote, metricsNote, modelsOf, settingNote } from './captions.ts';
import { listed } from '../wording.ts';
import { scoreCurve, twinEntry } from './curve-marks.ts';
import { chainName, metricNames, modelLabel, probedLayers } from './probing-tables.ts';
import { isOnArqmath, publishedFor } from './published-probing.ts';

const publishedDashes = '7 3';

function overLayers(
  label: string,
  metric: Metric,
  layers: number[],
  marks: Plot.Markish[],
): Drawing {
  const tickStep = Math.ceil(layers.length / 13);
  return plot(label, {
    inset: 10,
    x: {
      ...centredAxis,
      label: 'Layer',
      tickFormat: 'd',
      ticks: layers.filter((layer) => layer % tickStep === 0),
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

function modelCurve({ layers, best }: ModelResult, metric: Metric, series: number): Plot.Markish[] {
  const points = layers.map((layer) => ({
    x: layer.layer,
    layer,
    ringed: layer.layer === best[metric]?.layer,
  }));
  return scoreCurve(points, metric, series);
}

function metricPlot({ models, chain }: ProbingResults, metric: Metric): Drawing {
  const baseline = chain.test[metric];
  return overLayers(`Test ${metricNames[metric]} of each layer`, metric, probedLayers(models), [
    Plot.ruleY(baseline === null ? [] : [baseline], { ...baselineStroke, strokeWidth: 1.5 }),
    ...(models.length > mostWithCompanions ? [] : models).map((model, series) =>
      twinCurve(model, metric, series),
    ),
    ...models.flatMap((model, series) => modelCurve(model, metric, series)),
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

/**
 * The paper's curves share their axes with ours only on ARQMath. On another corpus, the gap would
 * read as a gain.
 */
export function publishedCurves(results: ProbingResults): Html | undefined {
  const found = results.models.flatMap((result, series) => {
    const curves = publishedFor(result.model)?.curves;
    return curves ? [{ name: result.model.id!, curves, result, series }] : [];
  });
  if (found.length === 0) return undefined;
  const beside = isOnArqmath(results);
  const ours = beside ? found : [];
  const lineOf = (series: number): Stroke => ({
    ...strokeOf(series),
    ...(beside && { strokeDasharray: publishedDashes }),
  });
  const blocks = found[0]!.curves.uuas.map((_, at) => at + 1);
  const layers = [...new Set([...probedLayers(ours.map(({ result }) => result)), ...blocks])];
  const marks = (metric: Metric): Plot.Markish[] => [
    ...found.map(({ curves, series }) =>
      Plot.line(
        curves[metric].map((score, at) => [at + 1, score]),
        lineOf(series),
      ),
    ),
    ...ours.flatMap(({ result, series }) => modelCurve(result, metric, series)),
  ];
  const caveat = beside
    ? `This run’s scores stand beside them. The paper has another sample of ARQMath and another parser’s trees, so a gap is no gain or loss of the model. ${settingNote(results)}`
    : 'They are on other formulas, from ARQMath, and another parser’s trees, so only their shape compares with this run’s.';
  return figureHtml({
    name: 'published-layers',
    caption: `The test scores that Reusch and Lehner (2022) give for each layer of ${listed(found.map(({ name }) => name))}, with layer 0 as the embedding output. ${caveat} ${metricsNote}`,
    panels: metrics.map((metric) =>
      overLayers(`Published ${metricNames[metric]} of each layer`, metric, layers, marks(metric)),
    ),
    legend: found.flatMap(({ name, result, series }) => [
      ...(beside ? [{ name: modelLabel(result.model), ...strokeOf(series), dots: true }] : []),
      { name: `${name}, as published`, ...lineOf(series) },
    ]),
  });
}
