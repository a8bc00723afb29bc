// What the curves over layers and over steps have in common.
import * as Plot from '@observablehq/plot';
import type { LegendEntry } from '../html/figure.ts';
import { dotOf, strokeOf, untrainedDashes } from '../html/plots.ts';
import type { LayerResult, Metric } from '../results/results.ts';

/** The test scores of some layers at their places `x`, with their 95% intervals as a band. */
export function scoreCurve(
  layers: { x: number; layer: LayerResult | undefined; ringed: boolean }[],
  metric: Metric,
  series: number,
): Plot.Markish[] {
  const points = layers.flatMap(({ layer, ...place }) => {
    const mean = layer?.test[metric].mean ?? null;
    return mean === null ? [] : [{ ...place, mean, ...layer!.intervals?.[metric] }];
  });
  const banded = points.filter(({ low }) => low !== undefined);
  const line = strokeOf(series);
  const { stroke } = line;
  const [place, range] = [
    { x: 'x', y: 'mean' },
    { x: 'x', y1: 'low', y2: 'high' },
  ];
  return [
    banded.length === 1
      ? Plot.ruleX(banded, { ...range, stroke, strokeOpacity: 0.18, strokeWidth: 16 })
      : Plot.areaY(banded, { ...range, fill: stroke, fillOpacity: 0.18 }),
    Plot.line(points, { ...place, ...line, strokeWidth: 2 }),
    Plot.dot(points, { ...place, ...dotOf(line), r: 2.5 }),
    Plot.dot(
      points.filter(({ ringed }) => ringed),
      { ...place, stroke, r: 7 },
    ),
  ];
}

/** A twin is drawn in its model's colour. */
export const twinEntry = (name: string, series: number): LegendEntry => ({
  name: `${name}, untrained`,
  stroke: strokeOf(series).stroke,
  strokeDasharray: untrainedDashes,
});
