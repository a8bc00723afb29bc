// Puts a Siamese model together for training: its vocabulary, batches, starting weights and loss.
import { InputError, type EngineOptions } from '@mathlens/compute';
import { sha256 } from '@mathlens/core/files';
import { inBatches } from '@mathlens/compute/packing';
import { seededRandom } from '@mathlens/core/random';
import type { Parameters } from '@mathlens/compute/training';
import { citationsOf, type LabelledPair, statementsOf } from '../library/task.ts';
import type { StatementToken } from '../library/tokens.ts';
import { bagModel } from './bag.ts';
import { dropoutPlan, tokenDropper } from './dropout.ts';
import { packBatches, layoutFor, layoutInputs, tokensIn } from './batch-layout.ts';
import type { PairModel } from './model.ts';
import { balancedEpoch } from './sampling.ts';
import type { SiameseModel, SiameseSettings } from './settings.ts';
import { siameseLoss } from './siamese-loss.ts';
import { compileEncoder, siameseScorer } from './siamese-scorer.ts';
import { parameterShapes, statementVectors } from './star.ts';
import { bagStartingWeights, startingWeights, withOpenForgetGates } from './starting-weights.ts';
import { statementEncoder, streamsOf, vocabulariesOf } from './streams.ts';

/** STAR or one of its variants, over a library's tokens. Only `train` shapes its vocabulary. */
export function siameseModel(
  kind: SiameseModel,
  {
    tokens,
    train,
  }: { tokens: readonly (readonly StatementToken[])[]; train: readonly LabelledPair[] },
  settings: SiameseSettings,
  options: EngineOptions = {},
): PairModel {
  const { width, heads, batchSize, maxTokens } = settings;
  if (width % heads !== 0)
    throw new InputError(`The width, ${width}, must be a multiple of the heads, ${heads}.`);
  const streams = streamsOf[kind];
  const seen = [...new Set(train.flatMap(statementsOf))].map((statement) =>
    tokens[statement]!.slice(0, maxTokens),
  );
  const vocabularies = vocabulariesOf(streams, seen);
  const encoded = tokens.map(statementEncoder(streams, vocabularies, maxTokens));

  const trial = inBatches(balancedEpoch(train, true, seededRandom('frame')), batchSize);
  const typical = trial.flatMap((pairs) =>
    [...new Set(pairs.flatMap(statementsOf))].map((at) => encoded[at]!),
  );
  const layout = layoutFor(streams.length, encoded, typical, typical.length / trial.length);
  const model = {
    ...settings,
    streams,
    layout,
    vocabulary: vocabularies.map(({ length }) => length),
  };

  const most = 2 * batchSize;
  const citations = citationsOf(train, tokens.length);
  const loss = siameseLoss(settings, most, citations);
  const maskedRows = layout.streams.map((buckets, stream) => [
    `stream${stream}`,
    tokensIn(buckets),
  ]);
  const dropout = dropoutPlan(settings.dropout, width, {
    ...Object.fromEntries(maskedRows),
    statements: layout.statements,
  });
  const { seed, pretrainEpochs = 0, pretrainRate = settings.learningRate } = settings;
  const start = (pretrainEpochs > 0 ? bagStartingWeights : startingWeights)(model, seed);
  const digest = sha256(JSON.stringify(encoded));
  const pretraining = pretrainEpochs > 0 && {
    model: bagModel(model, { encoded, citations, start, digest }, options),
    settings: { ...settings, epochs: pretrainEpochs, learningRate: pretrainRate },
    startFrom: (weights: Parameters) => withOpenForgetGates({ ...start, ...weights }, model.hidden),
  };
  return {
    vocabularies,
    digest,
    start,
    ...(pretraining && { pretraining }),
    groupsPairs: true,
    loss: {
      shapes: parameterShapes(model),
      inputs: { ...layoutInputs(layout), ...dropout.inputs, ...loss.inputs },
      compute: (p, batch) =>
        loss.of(p, statementVectors(model, p, batch, dropout.of(batch)), batch),
    },
    *batches(pairs, random) {
      for (const filled of packBatches(layout, encoded, pairs, { needs: statementsOf, most })) {
        const labels = loss.inputsOf(filled, random);
        const statements = filled.batch.inputs();
        for (const stream of streams.keys()) {
          const ids = statements[`ids${stream}`]!;
          ids.set(ids.map(tokenDropper(settings.tokenDropout, random)));
        }
        yield {
          batch: { ...statements, ...labels, ...dropout.draw(random) },
          pairs: filled.items.length,
        };
      }
    },
    scorer: async () =>
      siameseScorer(await compileEncoder(model, options), model, encoded, options),
  };
}
