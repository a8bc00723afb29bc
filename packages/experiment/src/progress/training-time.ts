// A first guess of how long a premise model takes to train.
import type { ModelSource } from '@mathlens/encoder/model';
import { pretrainEpochCost, siameseSizes, type SiameseSettings } from '@mathlens/premises/names';
import { blockOperations, type ModelShape } from '../plan/estimate.ts';
import type { StageSettings } from '../plan/task.ts';
import type { PremiseExperiment } from '../schema/premise-schema.ts';

/** A library's size is not known before it is read, so each has a guess of its pairs in an epoch. */
const pairsPerEpoch = { 'sample-library': 300, 'ps-proofwiki': 30_000, stacks: 30_000, own: 3000 };
/** Of `compact` STAR. Another neural model is slower by as much as it has more operations. */
const secondsPerPair = 0.001;
const epochsPerMethod = { ranker: 5, baseline: 1 };

/** On a pair of the greatest length: one attention block, and an LSTM in each direction. */
function siameseOperations({ width, hidden, maxTokens }: SiameseSettings): number {
  const block = blockOperations({ blocks: 1, width, innerWidth: width });
  const lstm = 2 * (width + hidden) * 4 * hidden;
  return 2 * maxTokens * (block + 2 * lstm);
}

export async function trainingSeconds(
  settings: StageSettings['train'],
  dataset: PremiseExperiment['dataset'],
  shapeOf: (encoder: ModelSource) => Promise<ModelShape>,
): Promise<number> {
  const pairs = pairsPerEpoch[dataset ?? 'own'];
  if (!('training' in settings)) {
    const isBaseline = 'model' in settings && settings.model !== 'ranker';
    return pairs * secondsPerPair * epochsPerMethod[isBaseline ? 'baseline' : 'ranker'];
  }
  if (settings.goal === 'ranking') return pairs * secondsPerPair;
  const { epochs, maxTokens, maxPairs = pairs } = settings.training;
  const secondsPerOperation = secondsPerPair / siameseOperations(siameseSizes.compact);
  const epoch = (operations: number): number =>
    Math.min(pairs, maxPairs) * operations * secondsPerOperation;
  if (settings.model === 'pair-classifier') {
    const encoder = await shapeOf(settings.encoder);
    return epochs * epoch(maxTokens * encoder.blocks * blockOperations(encoder));
  }
  const { pretrainEpochs = 0 } = settings.training;
  return (
    (epochs + pretrainEpochs * pretrainEpochCost) * epoch(siameseOperations(settings.training))
  );
}
