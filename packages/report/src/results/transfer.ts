// How a layer's probes do on a test set other than the sample's own.
import type { TestSet } from '@mathlens/corpus';
import {
  alsoIn,
  bootstrap,
  chainTally,
  type Difference,
  type Figures,
  type Interval,
  type Tally,
} from '@mathlens/probe/scores';

export interface TransferScores {
  /** Those of the test set that the model could read. The chain is scored on the same. */
  formulas: number;
  scores: Figures<Interval>;
  chain: Figures<Interval>;
  /** The scores less the chain's, paired by formula. */
  margin: Figures<Difference>;
}

/** A model, or one step of a training run. */
export interface ScoredModel extends TransferScores {
  name: string;
  step?: number;
  layer: number;
}

export interface TestSetInfo extends Omit<TestSet, 'trees' | 'seen'> {
  size: number;
  /** `null` if the probe's own formulas are unknown, so that none could be left out. */
  seen: TestSet['seen'] | null;
}

export interface TestSetResult extends TestSetInfo {
  name: string;
  /** Each at its best layer on dev. A file of activations has no scores on another corpus. */
  models: ScoredModel[];
}

/** What `mathlens score` finds. */
export interface ProbeScores extends Omit<ScoredModel, 'name'> {
  model: string;
  /** How many probes the scores are a mean of. */
  probes: number;
  testSet: TestSetInfo;
}

export function transferScores(
  tally: Tally,
  trees: readonly { heads: readonly number[] }[],
): TransferScores {
  const { estimate, difference } = bootstrap(trees.length);
  const chain = alsoIn(chainTally(trees), tally);
  return {
    formulas: tally.filter(Boolean).length,
    scores: estimate(tally),
    chain: estimate(chain),
    margin: difference(tally, chain),
  };
}
