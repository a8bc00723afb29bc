// Runs a Siamese model in its two steps: a vector for each statement, and log-odds for each pair.
import type { EngineOptions } from '@mathlens/compute';
import { inBatches } from '@mathlens/compute/packing';
import { compilePrediction, type Parameters, type Parametrised } from '@mathlens/compute/training';
import type * as tf from '@tensorflow/tfjs';
import { statementsOf } from '../library/task.ts';
import { packBatches, layoutInputs, type BatchLayout } from './batch-layout.ts';
import type { Scorer } from './model.ts';
import {
  classifierShapes,
  pairLogits,
  parameterShapes,
  statementVectors,
  type Architecture,
} from './star.ts';
import type { Encoded } from './streams.ts';

type ModelWithLayout = Architecture & { layout: BatchLayout };

export function vectorsModel(model: ModelWithLayout): Parametrised<tf.Tensor> {
  return {
    shapes: parameterShapes(model),
    inputs: layoutInputs(model.layout),
    compute: (p, batch) => statementVectors(model, p, batch),
  };
}

export interface StatementEncoder {
  vectors(weights: Parameters, statements: readonly Encoded[]): Promise<Float32Array[]>;
  release(): Promise<void>;
}

export async function compileEncoder(
  model: ModelWithLayout,
  options: EngineOptions,
): Promise<StatementEncoder> {
  const { width, layout } = model;
  const { run, release } = await compilePrediction(vectorsModel(model), options);
  const each = { needs: (statement: number): number[] => [statement], most: Infinity };
  return {
    async vectors(weights, statements) {
      const vectors = new Array<Float32Array>(statements.length);
      const batches = packBatches(layout, statements, [...statements.keys()], each);
      for (const { batch, batchIndexOf } of batches) {
        const all = await run(weights, batch.inputs());
        for (const [statement, index] of batchIndexOf)
          vectors[statement] = all.slice(index * width, (index + 1) * width);
      }
      return vectors;
    },
    release,
  };
}

export type VectorPair = [conjecture: Float32Array, premise: Float32Array];

export interface VectorClassifier {
  logOdds(weights: Parameters, pairs: readonly VectorPair[]): Promise<number[]>;
  release(): Promise<void>;
}

const pairsPerRun = 512;

export async function compileClassifier(
  model: Architecture,
  options: EngineOptions,
): Promise<VectorClassifier> {
  const { width } = model;
  const side = { shape: [pairsPerRun, width] };
  const { run, release } = await compilePrediction(
    {
      shapes: classifierShapes(width),
      inputs: { a: side, b: side },
      compute: (p, { a, b }) => pairLogits(p, a!, b!),
    },
    options,
  );
  return {
    async logOdds(weights, pairs) {
      const [a, b] = [new Float32Array(pairsPerRun * width), new Float32Array(pairsPerRun * width)];
      const scores: number[] = [];
      for (const some of inBatches(pairs, pairsPerRun)) {
        some.forEach(([conjecture, premise], at) => {
          a.set(conjecture, at * width);
          b.set(premise, at * width);
        });
        scores.push(...(await run(weights, { a, b })).subarray(0, some.length));
      }
      return scores;
    },
    release,
  };
}

/** Encodes each statement once for a set of weights, however many pairs it is in. */
export async function siameseScorer(
  encoder: StatementEncoder,
  model: Architecture,
  encoded: readonly Encoded[],
  options: EngineOptions,
): Promise<Scorer> {
  const classifier = await compileClassifier(model, options);
  const known = new WeakMap<Parameters, Map<number, Float32Array>>();
  return {
    async score(weights, pairs) {
      const vectors = known.get(weights) ?? new Map<number, Float32Array>();
      known.set(weights, vectors);
      const missing = [...new Set(pairs.flatMap(statementsOf))].filter((at) => !vectors.has(at));
      const added = await encoder.vectors(
        weights,
        missing.map((at) => encoded[at]!),
      );
      missing.forEach((statement, at) => vectors.set(statement, added[at]!));
      return classifier.logOdds(
        weights,
        pairs.map(({ conjecture, premise }) => [vectors.get(conjecture)!, vectors.get(premise)!]),
      );
    },
    async release() {
      await encoder.release();
      await classifier.release();
    },
  };
}
