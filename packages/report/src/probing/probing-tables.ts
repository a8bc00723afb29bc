import { publishedFor } from './published-probing.ts';
import {
  metrics,
  type LayerResult,
  type Metric,
  type ModelResult,
  type ProbingResults,
  type Summary,
} from '../results/results.ts';
import { modelColumns, nameWithStep, stepsOf } from '../results/steps.ts';
import { figure, type Table } from '../html/table.ts';

export const metricNames: Record<Metric, string> = { uuas: 'UUAS', dspr: 'DSpr' };
export const chainName = 'chain baseline';

export function modelLabel(model: ModelResult['model']): string {
  return model.origin === 'untrained' ? `${model.name} (control)` : nameWithStep(model);
}

export function withDeviation({ mean, deviation }: Summary): string {
  return deviation === null ? figure(mean) : `${figure(mean)} ± ${figure(deviation)}`;
}

/** Test scores of each layer, with a star at the layers that dev chose. */
export function layerTable({ layers, best }: ModelResult, { chain }: ProbingResults): Table {
  const rows = layers.map(({ layer, test }) => [
    String(layer),
    ...metrics.map(
      (metric) => `${best[metric]?.layer === layer ? '* ' : ''}${withDeviation(test[metric])}`,
    ),
  ]);
  return {
    header: ['Layer', ...metrics.map((metric) => metricNames[metric])],
    rows: [...rows, [chainName, ...metrics.map((metric) => figure(chain.test[metric]))]],
  };
}

export function probedLayers(models: readonly ModelResult[]): number[] {
  const layers = new Set(models.flatMap((model) => model.layers.map(({ layer }) => layer)));
  return [...layers].sort((a, b) => a - b);
}

export const hasPublished = (models: readonly ModelResult[]): boolean =>
  models.some(({ model }) => publishedFor(model));

export function bestTable({ models, chain }: ProbingResults): Table {
  const columns = (ours: string[], theirs: string): string[] =>
    hasPublished(models) ? [...ours, theirs] : ours;
  function cells({ model, best }: ModelResult, metric: Metric): string[] {
    const [found, published] = [best[metric], publishedFor(model)];
    const ours = found ? [withDeviation(found), String(found.layer)] : ['n/a', ''];
    return columns(ours, published ? figure(published[metric]) : '');
  }
  return {
    header: [
      'Model',
      ...metrics.flatMap((metric) =>
        columns([metricNames[metric], 'at layer'], 'published, other data'),
      ),
    ],
    rows: [
      ...models.map((result) => [
        modelLabel(result.model),
        ...metrics.flatMap((metric) => cells(result, metric)),
      ]),
      [chainName, ...metrics.flatMap((metric) => columns([figure(chain.test[metric]), ''], ''))],
    ],
  };
}

function summaryColumns(prefix: string, summaries: Record<Metric, Summary>): object {
  return Object.fromEntries(
    metrics.flatMap((metric) => [
      [`${prefix}_${metric}`, summaries[metric].mean],
      [`${prefix}_${metric}_sd`, summaries[metric].deviation],
    ]),
  );
}

function boundColumns(intervals: NonNullable<LayerResult['intervals']>): object {
  return Object.fromEntries(
    metrics.flatMap((metric) => [
      [`test_${metric}_low`, intervals[metric]?.low],
      [`test_${metric}_high`, intervals[metric]?.high],
    ]),
  );
}

/** The records of each CSV file, in full precision. */
export function probingRecords({ models, chain }: ProbingResults): Record<string, object[]> {
  const steps = models
    .flatMap(stepsOf)
    .map((one) => ({ ...one, model: modelColumns(one, models) }));
  const layers = steps.flatMap(({ model, layers }) => layers.map((one) => ({ model, ...one })));
  return {
    'best.csv': steps.flatMap(({ model, best }) =>
      metrics.map((metric) => ({
        ...model,
        metric,
        layer: best[metric]?.layer,
        test: best[metric]?.mean,
        test_sd: best[metric]?.deviation,
        chain_baseline: chain.test[metric],
      })),
    ),
    'layers.csv': layers.map(({ model, layer, dev, test, intervals }) => ({
      ...model,
      layer,
      ...summaryColumns('dev', dev),
      ...summaryColumns('test', test),
      ...(intervals && boundColumns(intervals)),
    })),
    'runs.csv': layers.flatMap(({ model, layer, runs }) =>
      runs.map(({ seed, devLosses, bestEpoch, dev, test }) => ({
        ...model,
        layer,
        seed,
        epochs: devLosses.length,
        best_epoch: bestEpoch,
        dev_loss: dev.loss,
        dev_uuas: dev.uuas,
        dev_dspr: dev.dspr,
        test_loss: test.loss,
        test_uuas: test.uuas,
        test_dspr: test.dspr,
      })),
    ),
  };
}
