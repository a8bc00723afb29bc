// The two ways in which a step of the fast solver gets its whitened vectors. Both train the same probe.
import { compile, type EngineOptions, type InputSpec, type Numbers } from '@mathlens/compute';
import { inBatches } from '@mathlens/compute/packing';
import * as tf from '@tensorflow/tfjs';
import type { ProbeShape } from '../objectives/distance-probe.ts';
import type { Grid } from './batches.ts';
import { rowInputs, vectorFiller, type Row } from './rows.ts';

export interface WhitenedRows {
  inputs: Record<string, InputSpec>;
  constants: Record<string, Float32Array>;
  /** The numbers of the other inputs. */
  feed(batch: readonly Row[]): Record<string, Numbers>;
  /** A batch's vectors, [rows, length, width]. */
  vectors(inputs: Record<string, tf.Tensor>): tf.Tensor;
  /** What to multiply those by, for weights in whitened coordinates. */
  projection(inputs: Record<string, tf.Tensor>, weights: tf.Tensor): tf.Tensor;
}

export interface Whitening {
  rows: readonly Row[];
  /** Of one batch. */
  grid: Grid;
  shape: ProbeShape;
  whitener: Float32Array;
}

/** Takes the vectors as they are stored, and multiplies the weights by the whitener in each step. */
export function whitenedInEachStep({ grid, shape, whitener }: Whitening): WhitenedRows {
  const fill = vectorFiller(grid, shape);
  return {
    inputs: {
      vectors: rowInputs(grid, shape).vectors,
      whitener: { shape: [shape.width, shape.width] },
    },
    constants: { whitener },
    feed: (batch) => ({ vectors: fill(batch) }),
    vectors: ({ vectors }) => vectors!,
    projection: ({ whitener }, weights) => tf.matMul(whitener!, weights),
  };
}

/** Whitens every vector before training, and leaves them with the engine. */
export async function whitenedOnce(
  { rows, grid, shape, whitener }: Whitening,
  options: EngineOptions,
): Promise<WhitenedRows> {
  const { width } = shape;
  const program = await compile(
    {
      inputs: { vectors: rowInputs(grid, shape).vectors, whitener: { shape: [width, width] } },
      constants: { whitener },
      compute: ({ vectors, whitener }) => ({
        products: tf.matMul(tf.reshape(vectors, [-1, width]), whitener),
      }),
    },
    options,
  );
  const fill = vectorFiller(grid, shape);
  const batches = inBatches(rows, grid.rows);
  const batchSize = grid.rows * grid.length * width;
  const whitened = new Float32Array(batches.length * batchSize);
  try {
    for (const [at, batch] of batches.entries()) {
      const { products } = await program.run({ vectors: fill(batch), whitener });
      whitened.set(products, at * batchSize);
    }
  } finally {
    await program.release();
  }
  const indexOf = new Map(rows.map((row, index) => [row, index]));
  return {
    inputs: {
      whitened: { shape: [batches.length * grid.rows, grid.length, width] },
      indices: { shape: [grid.rows], type: 'int32' },
    },
    constants: { whitened },
    feed(batch) {
      // A short batch is filled up with the first row, which has weight 0 there.
      const indices = new Int32Array(grid.rows);
      indices.set(batch.map((row) => indexOf.get(row)!));
      return { indices };
    },
    vectors: ({ whitened, indices }) => tf.gather(whitened!, indices!),
    projection: (_, weights) => weights,
  };
}

/** Whitened vectors are `float32`, and the engine holds a copy of them. */
const mostWhitenedBytes = 2 ** 27;

/**
 * Whether `whitenedOnce` is less work, as it is for few formulas and many epochs. It multiplies each
 * token by the whitener, and the other way multiplies each column of the weights, twice a step.
 */
export function paysToWhitenOnce(tokens: number, width: number, columnSteps: number): boolean {
  const bytes = tokens * width * Float32Array.BYTES_PER_ELEMENT;
  return tokens < 2 * columnSteps && bytes <= mostWhitenedBytes;
}
