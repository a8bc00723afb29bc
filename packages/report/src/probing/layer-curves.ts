import * as Plot from '@observablehq/plot';
import { ink, type Drawing } from '../html/drawing.ts';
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
} from '../html/plots.ts';
import { chainName, metricNames, modelLabel, probedLayers } from './probing-tables.ts';
import { publishedFor } from './published-probing.ts';
import { metrics, type Metric, type ModelResult, type ProbingResults } from '../results/results.ts';

const companions = { untrained: untrainedDashes, published: '9 3 2 3' };

/** The curves of a model's untrained twin and of the paper, in its colour. */
function companionCurves(
  { model, controls }: ModelResult,
  metric: Metric,
  series: number,
): Plot.Markish[] {
  const { stroke } = strokeOf(series);
  const untrained = (controls?.untrainedLayers ?? []).map(({ layer, test }) => [
    layer,
    test[metric].mean,
  ]);
  const published = (publishedFor(model)?.curves?.[metric] ?? []).map((score, at) => [
    at + 1,
    score,
  ]);
  return [
    Plot.line(untrained, { stroke, strokeDasharray: companions.untrained }),
    Plot.line(published, { stroke, strokeDasharray: companions.published }),
  ];
}

function curve({ layers, best }: ModelResult, metric: Metric, series: number): Plot.Markish[] {
  const points = layers.flatMap(({ layer, test }) => {
    const { mean, deviation } = test[metric];
    return mean === null
      ? []
      : [{ layer, mean, low: mean - (deviation ?? 0), high: mean + (deviation ?? 0) }];
  });
  const line = strokeOf(series);
  const place = { x: 'layer', y: 'mean' };
  const chosen = points.filter(({ layer }) => layer === best[metric]?.layer);
  return [
    Plot.areaY(points, { x: 'layer', y1: 'low', y2: 'high', fill: line.stroke, fillOpacity: 0.18 }),
    Plot.line(points, { ...place, ...line, strokeWidth: 2 }),
    Plot.dot(points, { ...place, ...dotOf(line), r: 2.5 }),
    Plot.dot(chosen, { ...place, stroke: line.stroke, r: 7 }),
  ];
}

function metricPlot({ models, chain }: ProbingResults, metric: Metric): Drawing {
  const layers = probedLayers(models);
  const baseline = chain.test[metric];
  return plot(`Test ${metricNames[metric]} of each layer`, {
    inset: 10,
    x: {
      ...centredAxis,
      label: 'Layer',
      tickFormat: 'd',
      ticks: layers.filter((layer) => layers.length <= 13 || layer % 2 === 0),
    },
    y: { ...scoreAxis, label: metricNames[metric] },
    marks: [
      Plot.ruleY(baseline === null ? [] : [baseline], { ...baselineStroke, strokeWidth: 1.5 }),
      ...(models.length > mostWithCompanions ? [] : models).flatMap((model, series) =>
        companionCurves(model, metric, series),
      ),
      ...models.flatMap((model, series) => curve(model, metric, series)),
    ],
  });
}

export function layerCurves(results: ProbingResults): Html {
  const names: LegendEntry[] = results.models.map(({ model }, series) => ({
    name: modelLabel(model),
    ...strokeOf(series),
    dots: true,
  }));
  const few = results.models.length > mostWithCompanions ? [] : results.models;
  const stroke = ink;
  if (few.some(({ controls }) => controls?.untrainedLayers))
    names.push({ name: 'the same, untrained', stroke, strokeDasharray: companions.untrained });
  if (few.some(({ model }) => publishedFor(model)?.curves))
    names.push({ name: 'published, on other data', stroke, strokeDasharray: companions.published });
  const band = results.seeds.length > 1 ? ' A band is one standard deviation over seeds.' : '';
  return figureHtml({
    name: 'layers',
    caption: `Test scores. Layer 0 is the embedding output. A ring marks the layer that is best on dev.${band}`,
    panels: metrics.map((metric) => metricPlot(results, metric)),
    legend: [...names, { name: chainName, ...baselineStroke }],
  });
}
