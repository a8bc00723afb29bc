// Fits the trees, to rank a library or to classify pairs.
import type { Progress } from '@mathlens/core/progress';
import { rankingMetrics } from '../../evaluation/metrics.ts';
import { boost, type BoostingSettings } from './boosting.ts';
import type { Table, Tree } from './tree.ts';
import type { RankingExamples } from './examples.ts';
import { scoreTable } from '../scoring.ts';
import { inSharedMemory, type ThreadOptions } from '../threads/threads.ts';

/** Fewer examples get fewer and smaller trees, so a library with few citations stays near the blend. */
function rankingSettings(questions: number): BoostingSettings {
  const root = Math.sqrt(questions);
  return {
    trees: Math.min(450, Math.floor(8 * root)),
    depth: questions < 1500 ? 3 : 5,
    rate: 0.07,
    ridge: Math.min(50, Math.max(10, 0.6 * root)),
    columnShare: 0.15,
  };
}

/** Deeper trees, more strongly shrunk, win back on dev what a large library loses by being sampled. */
const sampleSettings: BoostingSettings = {
  trees: 400,
  depth: 6,
  rate: 0.14,
  ridge: 160,
  columnShare: 0.15,
};

/** The MAP of the trees on the premises that nothing else cites, and that of BM25. */
function uncitedMaps(examples: RankingExamples, trees: readonly Tree[]): [number, number] {
  const { table, offsets, groupEnds, uncited } = examples;
  let [ours, bm25] = [0, 0];
  for (const { group, rows, bm25Ranks } of uncited) {
    const [first, end] = [groupEnds[group - 1] ?? 0, groupEnds[group]!];
    const values = table.values.subarray(first * table.width, end * table.width);
    const scores = scoreTable(trees, { width: table.width, values });
    const ranks = rows.map((row) =>
      scores.reduce(
        (rank, score, at) =>
          rank + (score > scores[row - first]! ? Math.exp(offsets[first + at]!) : 0),
        1,
      ),
    );
    ours += rankingMetrics(bm25Ranks.map((_, at) => ranks[at] ?? Infinity)).map;
    bm25 += rankingMetrics(bm25Ranks).map;
  }
  return [ours, bm25];
}

/**
 * Trees learn to distrust a statement that nothing cites, and all recent ones are such. Where that
 * makes them lose to BM25 on those premises, the premises weigh more. This costs the others a little.
 */
function uncitedWeight(examples: RankingExamples, trees: readonly Tree[]): number {
  const [ours, bm25] = uncitedMaps(examples, trees);
  return ours >= bm25 ? 1 : Math.min(3, (bm25 / ours) ** 1.25);
}

/** Trees that put a conjecture's premises first. */
export function fitRanking(
  examples: RankingExamples,
  progress?: Progress,
  { threads }: ThreadOptions = {},
): Tree[] {
  const { table, labels, offsets, groupEnds, uncited } = examples;
  const settings = examples.sampled ? sampleSettings : rankingSettings(groupEnds.length);
  const start = scoreTable([], table).map((blend, row) => blend + offsets[row]!);
  const weights = inSharedMemory(Float32Array.from(labels));
  const objective = { weights, groupEnds };
  const trees: Tree[] = [];
  for (const tree of boost({ table, labels, start, objective }, { ...settings, threads })) {
    trees.push(tree);
    // This early, the trees have yet to learn their examples by heart.
    if (trees.length === Math.ceil(settings.trees / 10)) {
      const weight = uncitedWeight(examples, trees);
      for (const row of uncited.flatMap(({ rows }) => rows)) weights[row] = weight;
    }
    progress?.('Fitting trees', trees.length, settings.trees);
  }
  return trees;
}

/** Trees that tell premises from one setting's negatives, on one scale for all conjectures. */
export function fitPairs(
  table: Table,
  labels: Uint8Array,
  conjectures: number,
  progress?: Progress,
): Tree[] {
  const blends = scoreTable([], table);
  // A constant shift changes no answer, because the threshold is chosen afterwards.
  const middle = blends.reduce((sum, blend) => sum + blend, 0) / blends.length;
  const start = blends.map((blend) => blend - middle);
  const count = Math.min(240, Math.floor(3.2 * Math.sqrt(conjectures)));
  const settings = { trees: count, depth: 5, rate: 0.08, ridge: 20, columnShare: 0.3 };
  const objective = { weights: Float32Array.from(labels) };
  const trees: Tree[] = [];
  for (const tree of boost({ table, labels, start, objective }, { ...settings, threads: 1 })) {
    trees.push(tree);
    progress?.('Fitting trees', trees.length, count);
  }
  return trees;
}
