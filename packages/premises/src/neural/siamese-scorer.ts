import type { EngineOptions } from '@mathlens/compute';
import { inBatches } from '@mathlens/compute/packing';
import { compilePrediction, type Parameters, type Parametrised } from '@mathlens/compute/training';
import type * as tf from '@tensorflow/tfjs';
import { statementsOf } from '../library/task.ts';
import { packBatches, layoutInputs, type BatchLayout } from './batch-layout.ts';
import type { Scorer } from './model.ts';
import { pairLogits, parameterShapes, statementVectors, type Architecture } from './star.ts';
import type { Encoded } from './streams.ts';

type ModelWithLayout = Architecture & { layout: BatchLayout };

export function vectorsModel(model: ModelWithLayout): Parametrised<tf.Tensor> {
  return {
    shapes: parameterShapes(model),
    inputs: layoutInputs(model.layout),
    compute: (p, batch) => statementVectors(model, p, batch),
  };
}

const pairsPerRun = 512;

/** Encodes each statement once for a set of weights, however many pairs it is in. */
export async function siameseScorer(
  model: ModelWithLayout,
  encoded: readonly Encoded[],
  options: EngineOptions,
): Promise<Scorer> {
  const { width, layout } = model;
  const side = { shape: [pairsPerRun, width] };
  const encoder = await compilePrediction(vectorsModel(model), options);
  const classifier = await compilePrediction(
    {
      shapes: parameterShapes(model),
      inputs: { a: side, b: side },
      compute: (p, { a, b }) => pairLogits(p, a!, b!),
    },
    options,
  );
  const known = new WeakMap<Parameters, Map<number, Float32Array>>();
  async function vectorsOf(
    weights: Parameters,
    statements: number[],
  ): Promise<Map<number, Float32Array>> {
    const vectors = known.get(weights) ?? new Map<number, Float32Array>();
    known.set(weights, vectors);
    const missing = [...new Set(statements.filter((statement) => !vectors.has(statement)))];
    const each = { needs: (statement: number): number[] => [statement], most: Infinity };
    for (const { batch, batchIndexOf } of packBatches(layout, encoded, missing, each)) {
      const all = await encoder.run(weights, batch.inputs());
      for (const [statement, index] of batchIndexOf)
        vectors.set(statement, all.subarray(index * width, (index + 1) * width));
    }
    return vectors;
  }
  return {
    async score(weights, pairs) {
      const vectors = await vectorsOf(weights, pairs.flatMap(statementsOf));
      const [a, b] = [new Float32Array(pairsPerRun * width), new Float32Array(pairsPerRun * width)];
      const scores: number[] = [];
      for (const some of inBatches(pairs, pairsPerRun)) {
        some.forEach(({ conjecture, premise }, at) => {
          a.set(vectors.get(conjecture)!, at * width);
          b.set(vectors.get(premise)!, at * width);
        });
        scores.push(...(await classifier.run(weights, { a, b })).subarray(0, some.length));
      }
      return scores;
    },
    async release() {
      await encoder.release();
      await classifier.release();
    },
  };
}
