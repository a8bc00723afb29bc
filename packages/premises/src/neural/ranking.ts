import type { Progress } from '@mathlens/core/progress';
import type { Parameters } from '@mathlens/compute/training';
import type { PremiseRanks } from '../evaluation/evaluation.ts';
import { firstPlaces, ranksOf } from '../evaluation/metrics.ts';
import { citationsOf, conjecturesOf, type LabelledPair } from '../library/task.ts';
import type { PairModel } from './model.ts';

/** Ranks all `size` statements for each conjecture of these pairs. Only a Siamese model is quick enough. */
export async function rankWithModel(
  model: PairModel,
  weights: Parameters,
  { pairs, size }: { pairs: readonly LabelledPair[]; size: number },
  progress?: Progress,
): Promise<PremiseRanks[]> {
  const gold = citationsOf(pairs, size);
  const conjectures = conjecturesOf(gold);
  const ranked: PremiseRanks[] = [];
  const scorer = await model.scorer();
  try {
    for (const conjecture of conjectures) {
      const scores = await scorer.score(
        weights,
        gold.map((_, premise) => ({ conjecture, premise })),
      );
      const premises = gold[conjecture]!;
      const ranks = ranksOf(scores, conjecture, premises);
      ranked.push({ conjecture, premises, ranks, first: firstPlaces(scores, conjecture) });
      progress?.('Ranking', ranked.length, conjectures.length);
    }
  } finally {
    await scorer.release();
  }
  return ranked;
}
