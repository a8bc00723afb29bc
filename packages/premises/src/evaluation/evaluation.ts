// Figures with intervals for the two tasks: classifying pairs, and ranking the library.
import type { Progress } from '@mathlens/core/progress';
import {
  bestThreshold,
  bootstrap,
  countOutcomes,
  firstPlaces,
  pairMetrics,
  rankingMetrics,
  ranksOf,
  type Estimate,
  type Outcomes,
  type PairMetrics,
  type RankingMetrics,
} from './metrics.ts';
import {
  citationCounts,
  citationsOf,
  conjecturesOf,
  rowsByConjecture,
  type LabelledPair,
  type PairTask,
} from '../library/task.ts';
import { mathShare } from '../library/tokens.ts';

/** A score for each row of a task's dev and test pairs; higher means more likely a premise. */
export type PairScores = Record<'dev' | 'test', number[]>;

/** The test rows whose conjecture has a share of mathematical tokens from `from` up to `to`. */
export interface ShareBand {
  from: number;
  to: number;
  rows: number;
  accuracy: number | null;
}

export interface PairEvaluation {
  /** The answer is yes from this score upwards. It gives the best F1 on dev. */
  threshold: number;
  dev: Record<keyof PairMetrics, Estimate>;
  test: Record<keyof PairMetrics, Estimate>;
  byMathShare: ShareBand[];
}

function estimates(
  pairs: readonly LabelledPair[],
  answers: boolean[],
): Record<keyof PairMetrics, Estimate> {
  const units = [...rowsByConjecture(pairs).values()].map((rows) =>
    countOutcomes(
      rows.map((row) => pairs[row]!.label),
      rows.map((row) => answers[row]!),
    ),
  );
  return bootstrap(units, (sums) => pairMetrics(sums as Outcomes));
}

const bandCount = 10;

function accuracyByMathShare({ statements, test }: PairTask, answers: boolean[]): ShareBand[] {
  const bands = Array.from({ length: bandCount }, () => ({ rows: 0, right: 0 }));
  for (const [conjecture, rows] of rowsByConjecture(test)) {
    const share = mathShare(statements[conjecture]!.text);
    const band = bands[Math.min(bandCount - 1, Math.floor(share * bandCount))]!;
    band.rows += rows.length;
    band.right += rows.filter((row) => answers[row] === Boolean(test[row]!.label)).length;
  }
  return bands.map(({ rows, right }, i) => ({
    from: i / bandCount,
    to: (i + 1) / bandCount,
    rows,
    accuracy: rows ? right / rows : null,
  }));
}

export function evaluatePairs(task: PairTask, scores: PairScores): PairEvaluation {
  for (const split of ['dev', 'test'] as const) {
    const { length } = task[split];
    if (!length || scores[split].length !== length || !scores[split].every(Number.isFinite)) {
      throw new RangeError(
        `Expected a finite score for each of the ${length} ${split} rows, and at least one row.`,
      );
    }
  }
  const threshold = bestThreshold(
    task.dev.map(({ label }) => label),
    scores.dev,
  );
  const answers = (split: keyof PairScores): boolean[] =>
    scores[split].map((score) => score >= threshold);
  return {
    threshold,
    dev: estimates(task.dev, answers('dev')),
    test: estimates(task.test, answers('test')),
    byMathShare: accuracyByMathShare(task, answers('test')),
  };
}

/** Where a conjecture's true premises stand, from 1, when the whole library is ranked for it. */
export interface PremiseRanks {
  conjecture: number;
  premises: number[];
  ranks: number[];
  /** The statements in the first five places. */
  first?: number[];
}

/** `scoresFor` gives a score for every statement as a premise of the conjecture. */
export function rankWith(
  task: PairTask,
  split: 'dev' | 'test',
  scoresFor: (conjecture: number) => ArrayLike<number>,
  progress?: Progress,
): PremiseRanks[] {
  const gold = citationsOf(task[split], task.statements.length);
  return conjecturesOf(gold).map((conjecture, done, all) => {
    const premises = gold[conjecture]!;
    const scores = scoresFor(conjecture);
    // With an order, a later premise is never suggested, however few statements stand before.
    const ranks = ranksOf(scores, conjecture, premises).map((rank, at) =>
      task.ordered && premises[at]! > conjecture ? task.statements.length - 1 : rank,
    );
    progress?.(`Ranking for ${split}`, done + 1, all.length);
    return { conjecture, premises, ranks, first: firstPlaces(scores, conjecture) };
  });
}

export type RankingEstimates = Record<keyof RankingMetrics, Estimate> & {
  conjectures: number;
  /** The share of all premises that are among the first ten. The others are means over conjectures. */
  pooledRecallAt10?: Estimate;
};

export interface RankingEvaluation {
  all: RankingEstimates;
  /** With only the premises that no train conjecture cites counted as true. Null if there is none. */
  neverCited: RankingEstimates | null;
}

export function rankingEstimates(ranks: number[][]): RankingEstimates {
  const units = ranks.map((some) => {
    const { map, recallAt10, mrr } = rankingMetrics(some);
    return [map, recallAt10, mrr, recallAt10 * some.length, some.length];
  });
  const means = bootstrap(units, ([map, recall, mrr, found, premises]) => ({
    map: map! / units.length,
    recallAt10: recall! / units.length,
    mrr: mrr! / units.length,
    pooledRecallAt10: found! / premises!,
  }));
  return { conjectures: units.length, ...means };
}

export function evaluateRanking(
  task: PairTask,
  ranked: readonly PremiseRanks[],
): RankingEvaluation {
  if (!ranked.length) throw new RangeError('There is no conjecture to evaluate.');
  const timesCited = citationCounts(citationsOf(task.train, task.statements.length));
  const neverCited = ranked
    .map(({ premises, ranks }) => ranks.filter((_, i) => timesCited[premises[i]!] === 0))
    .filter((ranks) => ranks.length > 0);
  return {
    all: rankingEstimates(ranked.map(({ ranks }) => ranks)),
    neverCited: neverCited.length ? rankingEstimates(neverCited) : null,
  };
}
