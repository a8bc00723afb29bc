// Puts a Siamese model together for training: its vocabulary, batches, starting weights and loss.
import { InputError, type EngineOptions } from '@mathlens/compute';
import { sha256 } from '@mathlens/core/files';
import { inBatches } from '@mathlens/compute/packing';
import { normalValues, seededRandom, uniformValues } from '@mathlens/core/random';
import type { Parameters } from '@mathlens/compute/training';
import * as tf from '@tensorflow/tfjs';
import { citationsOf, type LabelledPair, statementsOf } from '../library/task.ts';
import type { StatementToken } from '../library/tokens.ts';
import { dropoutPlan } from './dropout.ts';
import { packBatches, layoutFor, layoutInputs, tokensIn } from './batch-layout.ts';
import { crossEntropy, type PairModel } from './model.ts';
import { balancedEpoch } from './sampling.ts';
import type { SiameseModel, SiameseSettings } from './settings.ts';
import { pairInputs } from './siamese-pairs.ts';
import { siameseScorer } from './siamese-scorer.ts';
import { pairLogits, parameterShapes, statementVectors, type Architecture } from './star.ts';
import { statementEncoder, streamsOf, vocabulariesOf } from './streams.ts';

function startingWeights(architecture: Architecture, seed: number): Parameters {
  const { hidden } = architecture;
  function start(name: string, shape: number[]): Float32Array {
    const [size, random] = [tf.util.sizeFromShape(shape), seededRandom('star', seed, name)];
    if (name.endsWith('embedding')) return normalValues(size, 0.1, random);
    if (shape.length > 1) return uniformValues(size, Math.sqrt(1 / shape.at(-2)!), random);
    // Open forget gates let the first tokens reach the final state from the start.
    if (name === 'lstm.bias')
      return Float32Array.from({ length: size }, (_, at) =>
        Math.floor(at / hidden) % 4 === 1 ? 2 : 0,
      );
    return new Float32Array(size).fill(name.endsWith('gain') ? 1 : 0);
  }
  const shapes = Object.entries(parameterShapes(architecture));
  return Object.fromEntries(shapes.map(([name, shape]) => [name, start(name, shape)]));
}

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
  const { width, heads, batchSize, batchNegatives, maxTokens } = settings;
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
  const capacity = batchNegatives > 0 ? 16 * batchSize : most;
  const citations = citationsOf(train, tokens.length);
  const maskedRows = layout.streams.map((buckets, stream) => [
    `stream${stream}`,
    tokensIn(buckets),
  ]);
  const dropout = dropoutPlan(settings.dropout, width, {
    ...Object.fromEntries(maskedRows),
    statements: layout.statements,
  });
  const [indices, numbers] = [{ shape: [capacity], type: 'int32' as const }, { shape: [capacity] }];
  return {
    vocabularies,
    digest: sha256(JSON.stringify(encoded)),
    start: startingWeights(model, settings.seed),
    groupsPairs: true,
    loss: {
      shapes: parameterShapes(model),
      inputs: {
        ...layoutInputs(layout),
        ...dropout.inputs,
        conjectures: indices,
        premises: indices,
        signs: numbers,
        shares: numbers,
      },
      compute(p, batch) {
        const vectors = statementVectors(model, p, batch, dropout.of(batch));
        const logits = pairLogits(
          p,
          tf.gather(vectors, batch.conjectures!),
          tf.gather(vectors, batch.premises!),
        );
        return crossEntropy(logits, batch.signs!, batch.shares!);
      },
    },
    *batches(pairs, random) {
      for (const filled of packBatches(layout, encoded, pairs, { needs: statementsOf, most })) {
        const labels = pairInputs(filled, { capacity, batchNegatives, citations }, random);
        yield {
          batch: { ...filled.batch.inputs(), ...labels, ...dropout.draw(random) },
          pairs: filled.items.length,
        };
      }
    },
    scorer: () => siameseScorer(model, encoded, options),
  };
}
