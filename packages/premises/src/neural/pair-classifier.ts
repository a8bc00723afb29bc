import { InputError, type EngineOptions } from '@mathlens/compute';
import { sha256 } from '@mathlens/core/files';
import { inBatches } from '@mathlens/compute/packing';
import { normalValues, seededRandom } from '@mathlens/core/random';
import { compilePrediction, type Parameters, type Parametrised } from '@mathlens/compute/training';
import type { Checkpoint } from '@mathlens/encoder';
import {
  forward,
  pairTokenizer,
  weightShapes,
  withVocabulary,
} from '@mathlens/encoder/fine-tuning';
import * as tf from '@tensorflow/tfjs';
import type { Pair } from '../library/task.ts';
import type { StatementToken } from '../library/tokens.ts';
import { crossEntropy, type PairModel } from './model.ts';
import type { TrainingSettings } from './settings.ts';

/** A pair a row. The answer is read from the last layer's mean over the pair's pieces. */
function logitsModel(
  config: Checkpoint['config'],
  { batchSize, maxTokens }: TrainingSettings,
): Parametrised<tf.Tensor> {
  const grid = { shape: [batchSize, maxTokens], type: 'int32' as const };
  return {
    shapes: {
      ...Object.fromEntries(weightShapes(config)),
      'answer.weight': [config.width, 1],
      'answer.bias': [1],
    },
    inputs: { pieces: grid, positions: grid, types: grid, segments: grid },
    compute(p, { pieces, positions, types, segments }) {
      const batch = { pieces: pieces!, positions: positions!, types, segments: [segments!] };
      const layers = forward({ config, weight: (name) => p[name]!, batch });
      const last = tf.reshape(layers.at(-1)!, [batchSize, maxTokens, -1]);
      const present = tf.expandDims(tf.cast(segments!, 'float32'), 1);
      const means = tf.matMul(tf.div(present, tf.maximum(tf.sum(present, -1, true), 1)), last);
      return tf.reshape(
        tf.add(
          tf.matMul(tf.reshape(means, [batchSize, -1]), p['answer.weight']!),
          p['answer.bias']!,
        ),
        [-1],
      );
    },
  };
}

/** An encoder, fine-tuned on the conjecture and the premise as one input. */
export async function pairClassifier(
  checkpoint: Checkpoint,
  tokens: readonly (readonly StatementToken[])[],
  settings: TrainingSettings,
  options: EngineOptions = {},
): Promise<PairModel> {
  const { batchSize, maxTokens, seed } = settings;
  const { width, positions, firstPosition } = checkpoint.config;
  if (maxTokens < 8 || maxTokens > positions - firstPosition) {
    throw new InputError(
      `For ${checkpoint.name}, maxTokens must be from 8 to ${positions - firstPosition}.`,
    );
  }
  const tokenizer = await pairTokenizer(checkpoint);
  const pieces = tokens.map((statement) =>
    tokenizer.pieces(
      statement
        .slice(0, maxTokens)
        .map(({ text }) => text)
        .join(' '),
    ),
  );

  // Most of the vocabulary never occurs, and would only cost the optimiser time.
  const used = [...new Set([...tokenizer.join([], [], maxTokens).ids, ...pieces.flat()])];
  const rowOf = new Map(used.map((id, row) => [id, row]));
  const encoder = withVocabulary(checkpoint.config, await checkpoint.weights(), used);
  const start: Parameters = Object.fromEntries(encoder.weights);
  start['answer.weight'] = normalValues(width, 0.02, seededRandom('pair classifier', seed));
  start['answer.bias'] = new Float32Array(1);
  const logits = logitsModel(encoder.config, settings);

  function inputsOf(pairs: readonly Pair[]): Record<string, Int32Array> {
    const grid = (): Int32Array => new Int32Array(batchSize * maxTokens);
    const input = { pieces: grid(), positions: grid(), types: grid(), segments: grid() };
    pairs.forEach(({ conjecture, premise }, row) => {
      const { ids, types } = tokenizer.join(pieces[conjecture]!, pieces[premise]!, maxTokens);
      const at = row * maxTokens;
      input.pieces.set(
        ids.map((id) => rowOf.get(id)!),
        at,
      );
      input.positions.set(
        ids.map((_, index) => firstPosition + index),
        at,
      );
      input.types.set(types, at);
      input.segments.fill(1, at, at + ids.length);
    });
    return input;
  }

  return {
    start,
    vocabularies: [used],
    digest: sha256(JSON.stringify(pieces)),
    groupsPairs: false,
    loss: {
      shapes: logits.shapes,
      inputs: { ...logits.inputs, signs: { shape: [batchSize] }, shares: { shape: [batchSize] } },
      compute: (p, batch) => crossEntropy(logits.compute(p, batch), batch.signs!, batch.shares!),
    },
    *batches(all) {
      for (const pairs of inBatches(all, batchSize)) {
        const signs = Float32Array.from({ length: batchSize }, (_, at) =>
          pairs[at]?.label ? 1 : -1,
        );
        const shares = new Float32Array(batchSize).fill(1 / pairs.length, 0, pairs.length);
        yield { batch: { ...inputsOf(pairs), signs, shares }, pairs: pairs.length };
      }
    },
    async scorer() {
      const predictor = await compilePrediction(logits, options);
      return {
        async score(weights, pairs) {
          const keyOf = ({ conjecture, premise }: Pair): string => `${conjecture} ${premise}`;
          const scores = new Map<string, number>();
          for (const some of inBatches(
            [...new Map(pairs.map((pair) => [keyOf(pair), pair])).values()],
            batchSize,
          )) {
            const results = await predictor.run(weights, inputsOf(some));
            some.forEach((pair, at) => scores.set(keyOf(pair), results[at]!));
          }
          return pairs.map((pair) => scores.get(keyOf(pair))!);
        },
        release: predictor.release,
      };
    },
  };
}
