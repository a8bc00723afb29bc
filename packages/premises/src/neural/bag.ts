// A Siamese model under `bagStartingWeights`, where a statement is the sum of its tokens. Each
// entry of the vocabulary is then computed once for a batch, so an epoch costs very little.
import type { EngineOptions } from '@mathlens/compute';
import { inBatches, startsOf } from '@mathlens/compute/packing';
import { compilePrediction, type Parameters } from '@mathlens/compute/training';
import * as tf from '@tensorflow/tfjs';
import { statementsOf, type Citations, type LabelledPair } from '../library/task.ts';
import { dropoutPlan, tokenDropper } from './dropout.ts';
import type { Trainable } from './model.ts';
import type { SiameseSettings } from './settings.ts';
import { siameseLoss } from './siamese-loss.ts';
import type { FilledBatch } from './siamese-pairs.ts';
import { siameseScorer, type StatementEncoder } from './siamese-scorer.ts';
import { linear, lstmGates, normalised, parameterShapes, type Architecture } from './star.ts';
import type { Encoded } from './streams.ts';

/** The parameters that stay at their start, since a bag of tokens has no use for them. */
const unused = /\.(query|key|value|mix|inner|outer)\.|\.recurrent$/;

const bagShapes = (architecture: Architecture): Parameters<number[]> =>
  Object.fromEntries(
    Object.entries(parameterShapes(architecture)).filter(([name]) => !unused.test(name)),
  );

/**
 * Counts how often each statement has each entry of the streams' vocabularies: [rows, entries].
 * The matrix is large, so each call overwrites that of the call before.
 */
function tokenCounter(
  { vocabulary }: Architecture,
  rows: number,
): (statements: readonly Encoded[], readAs?: (id: number) => number) => Float32Array {
  const firsts = startsOf(vocabulary);
  const entries = firsts.at(-1)!;
  const counts = new Float32Array(rows * entries);
  return (statements, readAs = (id) => id) => {
    counts.fill(0);
    statements.forEach(({ segments }, row) => {
      for (const { stream, ids } of segments)
        for (const id of ids) counts[row * entries + firsts[stream]! + readAs(id)]!++;
    });
    return counts;
  };
}

/** What `statementVectors` gives for a bag of tokens, from their counts: [rows, width]. */
function bagVectors(
  { streams, hidden, width }: Architecture,
  p: Parameters<tf.Tensor>,
  counts: tf.Tensor,
): tf.Tensor {
  const columnsOf = (gate: 'input' | 'candidate', all: tf.Tensor, rows: number): tf.Tensor => {
    const byGate = tf.reshape(all, [rows, 2, lstmGates.length, hidden]);
    const own = tf.slice(byGate, [0, 0, lstmGates.indexOf(gate), 0], [rows, 2, 1, hidden]);
    return tf.reshape(own, [rows, 2 * hidden]);
  };
  // What each entry adds to the LSTM's cells: [entries, direction × hidden].
  const additions = streams.map(({ name, attends, inputMatrix }) => {
    const embedding = p[`${name}.embedding`]!;
    const x = attends
      ? normalised(p, `${name}.norm2`, normalised(p, `${name}.norm1`, embedding))
      : embedding;
    const sums = (gate: 'input' | 'candidate'): tf.Tensor =>
      tf.add(
        tf.matMul(x, columnsOf(gate, p[inputMatrix]!, width)),
        columnsOf(gate, p['lstm.bias']!, 1),
      );
    return tf.mul(tf.sigmoid(sums('input')), tf.tanh(sums('candidate')));
  });
  const cells = tf.matMul(counts, tf.concat(additions));
  // The output gates have no input, and so are half open.
  return linear(p, 'statement', tf.mul(tf.tanh(cells), 0.5));
}

/** Batches in order, each with at most `size` pairs and `size` statements. */
function* filledBatches(pairs: readonly LabelledPair[], size: number): Generator<FilledBatch> {
  let [items, batchIndexOf] = [[] as LabelledPair[], new Map<number, number>()];
  for (const pair of pairs) {
    if (items.length === size || batchIndexOf.size + 2 > size) {
      yield { items, batchIndexOf };
      [items, batchIndexOf] = [[], new Map()];
    }
    items.push(pair);
    for (const statement of statementsOf(pair))
      if (!batchIndexOf.has(statement)) batchIndexOf.set(statement, batchIndexOf.size);
  }
  if (items.length > 0) yield { items, batchIndexOf };
}

/**
 * Large batches give each true pair many rivals. But a small library has more need of steps, and a
 * large vocabulary makes each row of counts long.
 */
function batchSizeFor(pairsInEpoch: number, entries: number): number {
  const [stepsInEpoch, least, most, mostCounts] = [32, 32, 1024, 2 ** 24];
  const size = Math.min(most, pairsInEpoch / stepsInEpoch, mostCounts / entries);
  return Math.max(least, Math.ceil(size));
}

export interface BagData {
  encoded: readonly Encoded[];
  citations: Citations;
  /** From `bagStartingWeights`. */
  start: Parameters;
  digest: string;
}

export function bagModel(
  model: Architecture & SiameseSettings,
  { encoded, citations, start, digest }: BagData,
  options: EngineOptions,
): Trainable {
  const { width, maxPairs = Infinity } = model;
  const entries = startsOf(model.vocabulary).at(-1)!;
  const size = batchSizeFor(Math.min(2 * citations.flat().length, maxPairs), entries);
  const shapes = bagShapes(model);
  const counts = { shape: [size, entries] };
  const countTokens = tokenCounter(model, size);
  const loss = siameseLoss(model, size, citations);
  const dropout = dropoutPlan(model.dropout, width, { statements: size });

  async function compileBagEncoder(): Promise<StatementEncoder> {
    const { run, release } = await compilePrediction(
      { shapes, inputs: { counts }, compute: (p, batch) => bagVectors(model, p, batch.counts!) },
      options,
    );
    return {
      async vectors(weights, statements) {
        const vectors: Float32Array[] = [];
        for (const some of inBatches(statements, size)) {
          const all = await run(weights, { counts: countTokens(some) });
          vectors.push(...some.map((_, row) => all.subarray(row * width, (row + 1) * width)));
        }
        return vectors;
      },
      release,
    };
  }

  return {
    digest,
    start: Object.fromEntries(Object.keys(shapes).map((name) => [name, start[name]!])),
    groupsPairs: true,
    loss: {
      shapes,
      inputs: { counts, ...dropout.inputs, ...loss.inputs },
      compute(p, batch) {
        const vectors = dropout.of(batch)(bagVectors(model, p, batch.counts!), 'statements');
        return loss.of(p, vectors, batch);
      },
    },
    *batches(pairs, random) {
      for (const filled of filledBatches(pairs, size)) {
        const statements = Array.from(filled.batchIndexOf.keys(), (at) => encoded[at]!);
        const batch = {
          counts: countTokens(statements, tokenDropper(model.tokenDropout, random)),
          ...loss.inputsOf(filled, random),
          ...dropout.draw(random),
        };
        yield { batch, pairs: filled.items.length };
      }
    },
    scorer: async () => siameseScorer(await compileBagEncoder(), model, encoded, options),
  };
}
