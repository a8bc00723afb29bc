import type { Estimate } from '@mathlens/premises';
import type { PremiseModelResult, PremiseResults } from '../results/premise-results.ts';
import { publishedF1, publishedStacks, publishedTransfer } from './published.ts';
import { count, figure, highest, type Table } from '../html/table.ts';
import { interval, orBlank } from '../wording.ts';

export const isPublished = ({ library }: PremiseResults): boolean =>
  library.dataset === 'ps-proofwiki';

/** Whether the figures are those of NaturalProofs' benchmark, all of it. */
export const isNaturalProofs = ({ library }: PremiseResults): boolean =>
  library.dataset === 'stacks' &&
  library.preset === 'naturalproofs' &&
  library.statements === 15_134;

export const hasPairs = ({ models }: PremiseResults): boolean =>
  models.some(({ pairs }) => pairs.length > 0);

export function pairsOf(
  { pairs }: PremiseModelResult,
  setting: string,
): PremiseModelResult['pairs'][number] | undefined {
  return pairs.find((result) => result.setting === setting);
}

/** By test MAP, because neural models do not rank for dev. */
export const bestRanker = ({ models }: PremiseResults): PremiseModelResult | undefined =>
  highest(models, ({ ranking }) => ranking?.test.all.map.value);

/** A dagger marks a published setting whose train negatives are not the published ones. */
export function settingLabel(
  results: PremiseResults,
  { name, trainNegatives }: PremiseResults['settings'][number],
): string {
  return isPublished(results) && trainNegatives === 'drawn' ? `${name}†` : name;
}

export function f1Table(results: PremiseResults): Table {
  const { settings, models } = results;
  const row = (name: string, f1: (setting: string) => number | undefined): string[] => [
    name,
    ...settings.map((setting) => orBlank(f1(setting.name))),
  ];
  const published = Object.entries(isPublished(results) ? publishedF1 : {})
    .map(([name, f1]) => row(`${name}, as published`, (setting) => f1[setting]))
    .filter((cells) => cells.slice(1).some(Boolean));
  return {
    header: ['Test F1', ...settings.map((setting) => settingLabel(results, setting))],
    rows: [
      ...models.map((model) =>
        row(model.name, (setting) => pairsOf(model, setting)?.test.f1.value),
      ),
      ...published,
    ],
  };
}

export function pairTable({ models }: PremiseResults, setting: string): Table {
  return {
    header: ['Model', 'F1', 'Precision', 'Recall', 'Dev F1'],
    rows: models.flatMap((model) => {
      const { test, dev } = pairsOf(model, setting) ?? {};
      return test && dev
        ? [
            [
              model.name,
              ...[test.f1, test.precision, test.recall].map(interval),
              figure(dev.f1.value),
            ],
          ]
        : [];
    }),
  };
}

export function rankingTable(results: PremiseResults, premises: 'all' | 'neverCited'): Table {
  const pools = results.library.preset === 'naturalproofs';
  const rows = results.models.flatMap(({ name, training, pairs, ranking }) => {
    const found = ranking?.test[premises];
    if (!found) return [];
    // Only a neural model's ranking depends on the negatives that it was trained with.
    const label = training ? `${name} (${pairs[0]!.setting})` : name;
    const pooled = pools ? [found.pooledRecallAt10!] : [];
    return [[label, ...[found.map, found.recallAt10, found.mrr, ...pooled].map(interval)]];
  });
  if (rows.length > 0 && premises === 'all' && isNaturalProofs(results)) {
    const { map, pooledRecallAt10 } = publishedStacks;
    rows.push(['BERT, as published', figure(map), '', '', figure(pooledRecallAt10)]);
  }
  return {
    header: ['Model', 'MAP', 'Recall@10', 'MRR', ...(pools ? ['Pooled Recall@10'] : [])],
    rows,
  };
}

export function transferTable({ models }: PremiseResults): Table {
  const tested = models.filter(({ transfers }) => transfers);
  const published = Object.entries(publishedTransfer);
  return {
    labels: 2,
    header: [
      'Trained on',
      'Tested on',
      'Test rows',
      ...tested.map(({ name }) => name),
      ...published.map(([name]) => `${name}, as published`),
    ],
    rows: (tested[0]?.transfers ?? []).map(({ train, test, testRows }, at) => [
      train,
      test,
      count(testRows),
      ...tested.map(({ transfers }) => figure(transfers![at]!.f1.value)),
      ...published.map(([, f1]) => figure(f1[train][test])),
    ]),
  };
}

export function sizeTable(results: PremiseResults): Table {
  return {
    header: ['Negatives', 'Train', 'Dev', 'Test'],
    rows: results.settings.map((setting) => [
      settingLabel(results, setting),
      ...[setting.rows.train, setting.rows.dev, setting.rows.test].map(count),
    ]),
  };
}

function columns(estimates: Record<string, Estimate>): object {
  return Object.fromEntries(
    Object.entries(estimates).flatMap(([name, { value, low, high }]) => [
      [name, value],
      [`${name}_low`, low],
      [`${name}_high`, high],
    ]),
  );
}

/** The records of each CSV file, in full precision. A file with no record is left out. */
export function premiseRecords({ models }: PremiseResults): Record<string, object[]> {
  const pairs = models.flatMap(({ name, pairs }) =>
    pairs.map((result) => ({ model: name, ...result })),
  );
  const isPretrained = pairs.some(({ pretraining }) => pretraining);
  const files = {
    'pairs.csv': pairs.flatMap(({ model, setting, threshold, ...splits }) =>
      (['dev', 'test'] as const).map((split) => ({
        model,
        setting,
        split,
        threshold,
        ...columns(splits[split]),
      })),
    ),
    'ranking.csv': models.flatMap(({ name, ranking }) =>
      (['dev', 'test'] as const).flatMap((split) =>
        (['all', 'neverCited'] as const).flatMap((kind) => {
          const found = ranking?.[split]?.[kind];
          if (!found) return [];
          const { conjectures, map, recallAt10, mrr, pooledRecallAt10: pooled } = found;
          const premises = kind === 'all' ? 'all' : 'never cited';
          return [
            {
              model: name,
              split,
              premises,
              conjectures,
              ...columns({ map, recall_at_10: recallAt10, mrr }),
              ...(pooled && columns({ pooled_recall_at_10: pooled })),
            },
          ];
        }),
      ),
    ),
    'topics.csv': models.flatMap(({ name, transfers = [] }) =>
      transfers.map(({ train, test, trainRows, testRows, f1 }) => ({
        model: name,
        trained_on: train,
        tested_on: test,
        train_rows: trainRows,
        test_rows: testRows,
        ...columns({ f1 }),
      })),
    ),
    'math-share.csv': pairs.flatMap(({ model, setting, byMathShare }) =>
      byMathShare.map((band) => ({ model, setting, ...band })),
    ),
    'epochs.csv': pairs.flatMap(({ model, setting, curve = [], pretraining = [] }) =>
      [...pretraining, ...curve].map(({ loss, devF1 }, at) => ({
        model,
        setting,
        epoch: at + 1,
        train_loss: loss,
        dev_f1: devF1,
        ...(isPretrained && { stage: at < pretraining.length ? 'pretraining' : 'training' }),
      })),
    ),
  };
  return Object.fromEntries(Object.entries(files).filter(([, records]) => records.length > 0));
}
