// Scores kept for each formula, from which intervals and breakdowns are made.
import { treeDistances } from '@mathlens/latex';
import { mean, meanOverLengths, rowCorrelation, type Scores } from './metrics.ts';
import { chainOf, dependentIn, minimumSpanningTree } from './trees.ts';

/** How probes did on one formula, averaged over the probes. */
export interface Outcome {
  heads: readonly number[];
  /** For each token, the share of the probes that found the edge to its head. */
  found: number[];
  /** The mean of Spearman over the rows of distances. */
  correlation: number;
}

/** An outcome for each test formula, or `null` where the model could not read it. */
export type Tally = (Outcome | null)[];

/** `predictions` holds each probe's n × n distances. */
export function outcomeOf(
  heads: readonly number[],
  predictions: readonly ArrayLike<number>[],
): Outcome {
  const counts = heads.map(() => 0);
  for (const distances of predictions) {
    for (const edge of minimumSpanningTree(distances, heads.length)) {
      const token = dependentIn(heads, edge);
      if (token >= 0) counts[token]!++;
    }
  }
  return {
    heads,
    found: counts.map((count) => count / predictions.length),
    correlation: mean(predictions.map((distances) => rowCorrelation({ heads, distances }))),
  };
}

/** The same as `score` gives for the predictions behind the outcomes. */
export function scoreOutcomes(outcomes: readonly Outcome[]): Scores {
  const found = outcomes.flatMap(({ heads, found }) => found.filter((_, at) => heads[at] !== 0));
  return {
    uuas: found.length > 0 ? mean(found) : null,
    dspr: meanOverLengths(outcomes, ({ correlation }) => correlation),
  };
}

/** The outcome of several probes on one formula, from that of each. */
export function meanOutcome(outcomes: readonly Outcome[]): Outcome {
  const { heads } = outcomes[0]!;
  return {
    heads,
    found: heads.map((_, token) => mean(outcomes.map(({ found }) => found[token]!))),
    correlation: mean(outcomes.map(({ correlation }) => correlation)),
  };
}

export function chainTally(trees: readonly { heads: readonly number[] }[]): Tally {
  return trees.map(({ heads }) => outcomeOf(heads, [treeDistances(chainOf(heads))]));
}

/** The tally without the formulas that `other` lacks. It is the same array if there are none. */
export function alsoIn(tally: Tally, other: Tally): Tally {
  const whole = tally.every((outcome, at) => !outcome || other[at]);
  return whole ? tally : tally.map((outcome, at) => (other[at] ? outcome : null));
}
