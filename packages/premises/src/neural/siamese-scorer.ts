import type { EngineOptions } from '@mathlens/compute';
import { inBatches } from '@mathlens/compute/packing';
import { compilePrediction, type Parameters, type Parametrised } from '@mathlens/compute/training';
import type * as tf from '@tensorflow/tfjs';
import { statementsOf } from '../library/task.ts';
import { fillFrames, frameInputs, type Frame } from './frame.ts';
import type { Scorer } from './model.ts';
import { pairLogits, parameterShapes, statementVectors, type Architecture } from './star.ts';
import type { Encoded } from './streams.ts';

type Framed = Architecture & { frame: Frame };

export function vectorsModel(model: Framed): Parametrised<tf.Tensor> {
  return {
    shapes: parameterShapes(model),
    inputs: frameInputs(model.frame),
    compute: (p, batch) => statementVectors(model, p, batch),
  };
}

const pairsPerRun = 512;

/** Encodes each statement once for a set of weights, however many pairs it is in. */
export async function siameseScorer(
  model: Framed,
  encoded: readonly Encoded[],
  options: EngineOptions,
): Promise<Scorer> {
  const { width, frame } = model;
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
    for (const { batch, seatOf } of fillFrames(frame, encoded, missing, each)) {
      const all = await encoder.run(weights, batch.inputs());
      for (const [statement, seat] of seatOf)
        vectors.set(statement, all.subarray(seat * width, (seat + 1) * width));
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
