// A probe's predictions and its training step, as functions for an engine to compile.
import type { Definition } from '@mathlens/compute';
import { adamStep, type AdamState } from '@mathlens/compute/adam';
import * as tf from '@tensorflow/tfjs';
import type { Grid } from '../solvers/batches.ts';
import { objectiveOf, type ObjectiveName } from './objectives.ts';

export interface ProbeShape {
  width: number;
  rank: number;
  precision: 'float32' | 'float16';
  objective?: ObjectiveName;
}

/**
 * Squared distances between the projected tokens of each row: [rows, length, length]. They come
 * from the Gram matrix, as |a|² + |b|² − 2ab, so no tensor of differences is ever made.
 * A depth probe reads only that matrix's diagonal.
 */
export function predictions(
  vectors: tf.Tensor,
  projection: tf.Tensor,
  shape: ProbeShape,
): tf.Tensor {
  const [rows, length, width] = vectors.shape as [number, number, number];
  const projected = tf.reshape(tf.matMul(tf.reshape(vectors, [-1, width]), projection), [
    rows,
    length,
    -1,
  ]);
  const readsNorms = objectiveOf(shape).reads === 'norms';
  const gram = gramMatrix(readsNorms ? projected : fromFirstToken(projected));
  const diagonal = Float32Array.from({ length: length * length }, (_, at) =>
    Number(at % (length + 1) === 0),
  );
  const squares = tf.mul(gram, tf.tensor(diagonal, [length, length]));
  if (readsNorms) return squares;
  const norms = tf.sum(squares, -1);
  return tf.sub(tf.add(tf.expandDims(norms, 2), tf.expandDims(norms, 1)), tf.mul(gram, 2));
}

/**
 * Moves each row's first token to the origin. That changes no distance and no gradient, but an
 * offset that all tokens share would otherwise take the digits of |a|² + |b|² − 2ab.
 */
const fromFirstToken = tf.customGrad((input) => {
  const x = input as tf.Tensor;
  return { value: tf.sub(x, tf.gather(x, [0], 1)), gradFunc: (dy: tf.Tensor) => dy };
});

/** Both factors are the same, so the gradient takes one product where tfjs would take two. */
const gramMatrix = tf.customGrad((input, save) => {
  const x = input as tf.Tensor;
  (save as tf.GradSaveFunc)([x]);
  return {
    value: tf.matMul(x, x, false, true),
    gradFunc: (dy: tf.Tensor, [saved]: tf.Tensor[]) =>
      tf.matMul(tf.add(dy, tf.transpose(dy, [0, 2, 1])), saved!),
  };
});

export function distancesDefinition(
  { rows, length }: Grid,
  shape: ProbeShape,
): Definition<'vectors' | 'weights', 'distances'> {
  const { width, rank, precision } = shape;
  return {
    inputs: {
      vectors: { shape: [rows, length, width], type: precision },
      weights: { shape: [width, rank] },
    },
    compute: ({ vectors, weights }) => ({ distances: predictions(vectors, weights, shape) }),
  };
}

export type StateName = keyof AdamState;

/** One step of training. `shares` weighs each pair's error, and is 0 for a pair across formulas. */
export function stepDefinition(
  grid: Grid,
  shape: ProbeShape,
): Definition<StateName | 'vectors' | 'gold' | 'shares' | 'scalars', StateName> {
  const { vectors, weights } = distancesDefinition(grid, shape).inputs;
  const pairs = { shape: [grid.rows, grid.length, grid.length] };
  return {
    inputs: {
      vectors,
      weights,
      momentum: weights,
      secondMoment: weights,
      gold: pairs,
      shares: pairs,
      scalars: { shape: [2] },
    },
    compute({ vectors, gold, shares, scalars, ...state }) {
      const loss = (projection: tf.Tensor): tf.Tensor =>
        tf.sum(
          tf.mul(objectiveOf(shape).errors(predictions(vectors, projection, shape), gold), shares),
        );
      return adamStep(state, tf.grad(loss)(state.weights), scalars);
    },
  };
}
