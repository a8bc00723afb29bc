// The tensor operations that a family is handed. This is the one file here that loads tfjs.
import { attention, gelu, layerNorm, linear, segmentMask } from '@mathlens/compute';
import * as tf from '@tensorflow/tfjs';
import type { Activation } from './config.ts';

const activations: Record<Activation, (x: tf.Tensor) => tf.Tensor> = {
  gelu,
  geluTanh: (x) => gelu(x, 'tanh'),
  quickGelu: (x) => tf.mul(x, tf.sigmoid(tf.mul(x, 1.702))),
  relu: (x) => tf.relu(x),
  silu: (x) => tf.mul(x, tf.sigmoid(x)),
  mish: (x) => tf.mul(x, tf.tanh(tf.softplus(x))),
  tanh: (x) => tf.tanh(x),
};

/** Cuts [places, …] into the places of each length bucket, whose shapes begin [rows, length]. */
export function byBucket(x: tf.Tensor, buckets: readonly { shape: number[] }[]): tf.Tensor[] {
  if (buckets.length === 1) return [x];
  const sizes = buckets.map(({ shape: [rows, length] }) => rows! * length!);
  return tf.split(x, sizes);
}

/**
 * Multi-head attention within each row. `project` gives [places, heads × head width], and so does
 * the result. Each length bucket's mask, [rows, 1 or heads, length, length], is added to its scores.
 */
function selfAttention(
  project: (role: 'query' | 'key' | 'value') => tf.Tensor,
  masks: readonly tf.Tensor[],
  heads: number,
): tf.Tensor {
  const buckets = masks.map(({ shape: [rows, , length] }) => ({ shape: [rows!, length!] }));
  const query = byBucket(project('query'), buckets);
  const key = byBucket(project('key'), buckets);
  const value = byBucket(project('value'), buckets);
  return tf.concat(
    masks.map((mask, at) =>
      attention({ query: query[at]!, key: key[at]!, value: value[at]! }, mask, heads),
    ),
  );
}

/** All of tfjs, and the layers that families have in common. */
export interface Operations {
  tf: typeof tf;
  activations: typeof activations;
  byBucket: typeof byBucket;
  layerNorm: typeof layerNorm;
  linear: typeof linear;
  segmentMask: typeof segmentMask;
  selfAttention: typeof selfAttention;
}

export const operations: Operations = {
  tf,
  activations,
  byBucket,
  layerNorm,
  linear,
  segmentMask,
  selfAttention,
};
