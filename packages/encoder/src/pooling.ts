// From the states of pieces to the vectors of tokens.
import { sameAs } from '@mathlens/compute';
import * as tf from '@tensorflow/tfjs';
import { byBucket } from './architectures/operations.ts';

/** 1 where a place lies before a bound: [1, length] and [rows, token] give [rows, token, piece]. */
const before = (places: tf.Tensor, bounds: tf.Tensor): tf.Tensor =>
  tf.cast(tf.less(tf.expandDims(places, -2), tf.expandDims(bounds, -1)), 'float32');

/**
 * A token's vector is the mean of its pieces' states, and a piece of no token has no part in any.
 * `slots` and `ends` are those of `PackedRows`, as [rows, length] for each length bucket. Each layer
 * is [places, width], before and after.
 */
export function tokenVectors(
  layers: tf.Tensor[],
  slots: tf.Tensor[],
  ends?: tf.Tensor[],
): tf.Tensor[] {
  const means = slots.map((bucket, at) => {
    const length = bucket.shape[1]!;
    const places = tf.tensor(
      Int32Array.from({ length }, (_, place) => place),
      [1, length],
      'int32',
    );
    // [rows, token, piece]
    const members = ends
      ? tf.sub(before(places, ends[at]!), before(places, bucket))
      : sameAs(places, bucket);
    return tf.div(members, tf.maximum(tf.sum(members, -1, true), 1));
  });
  const pooled = (pieces: tf.Tensor, at: number): tf.Tensor =>
    tf.reshape(tf.matMul(means[at]!, tf.reshape(pieces, [...slots[at]!.shape, -1])), pieces.shape);
  return layers.map((states) => tf.concat(byBucket(states, slots).map(pooled)));
}
