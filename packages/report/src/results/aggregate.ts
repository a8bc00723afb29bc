import type { ModelInfo } from '@mathlens/encoder';
import type { ProbeRun } from '@mathlens/probe';
import { bestLayer } from '@mathlens/probe/scores';
import { from, op } from 'arquero';
import {
  metrics,
  type LayerResult,
  type Metric,
  type ModelResult,
  type Summary,
} from './results.ts';

interface Cell extends Summary {
  layer: number;
  split: 'dev' | 'test';
  metric: Metric;
}

const orNull = (value: number | null | undefined): number | null =>
  Number.isFinite(value) ? value! : null;

const byMetric = <T>(value: (metric: Metric) => T): Record<Metric, T> => ({
  uuas: value('uuas'),
  dspr: value('dspr'),
});

/** Summarises each layer over its seeds. The test scores have no say in which layer is best. */
export function aggregateModel(
  model: ModelInfo,
  probed: readonly Pick<LayerResult, 'layer' | 'runs'>[],
): ModelResult {
  const rowsOf = (layer: number, run: ProbeRun): object[] =>
    (['dev', 'test'] as const).flatMap((split) =>
      metrics.map((metric) => ({ layer, split, metric, value: run[split][metric] })),
    );
  const cells = from(probed.flatMap(({ layer, runs }) => runs.flatMap((run) => rowsOf(layer, run))))
    .groupby('layer', 'split', 'metric')
    .rollup({ mean: op.mean('value'), deviation: op.stdev('value') })
    .objects() as Cell[];
  function summary(layer: number, split: Cell['split'], metric: Metric): Summary {
    const cell = cells.find((c) => c.layer === layer && c.split === split && c.metric === metric);
    return { mean: orNull(cell?.mean), deviation: orNull(cell?.deviation) };
  }
  const layers = [...probed]
    .sort((a, b) => a.layer - b.layer)
    .map(({ layer, runs }) => ({
      layer,
      dev: byMetric((metric) => summary(layer, 'dev', metric)),
      test: byMetric((metric) => summary(layer, 'test', metric)),
      runs,
    }));
  const best = byMetric((metric) => {
    const top = layers.find(({ layer }) => layer === bestLayer(probed, metric));
    return top ? { layer: top.layer, ...top.test[metric] } : null;
  });
  return { model, best, layers };
}
