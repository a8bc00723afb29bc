import { shuffled, type Random } from '@mathlens/core/random';
import { rowsByConjecture, type LabelledPair } from '../library/task.ts';

/**
 * An epoch with balanced classes: each conjecture's positives, and as many of its negatives, drawn
 * anew. It costs the same however many negatives the setting has.
 */
export function balancedEpoch(
  train: readonly LabelledPair[],
  grouped: boolean,
  random: Random,
): LabelledPair[] {
  const groups = [...rowsByConjecture(train).values()].map((rows) => {
    const pairs = shuffled(rows, random).map((row) => train[row]!);
    const negatives = pairs.filter(({ label }) => !label);
    return pairs
      .filter(({ label }) => label)
      .flatMap((positive, at) => [positive, ...negatives.slice(at, at + 1)]);
  });
  return grouped ? shuffled(groups, random).flat() : shuffled(groups.flat(), random);
}
