// The tensor operations that a family is handed. This is the one file here that loads tfjs.
import {
  attention,
  gelu,
  layerNorm,
  linear,
  rmsNorm,
  rotate,
  segmentMask,
  type Rotation,
} from '@mathlens/compute';
import * as tf from '@tensorflow/tfjs';
import type { Activation } from './config.ts';
import type { PieceBatch } from './piece-batch.ts';
import type { Rotary } from './rotary.ts';

export type { Rotation };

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

/** How far each key's position lies behind each query's: [rows, 1, query, key] for each length bucket. */
function distances({ positions, segments }: PieceBatch): tf.Tensor[] {
  return byBucket(tf.cast(positions, 'float32'), segments).map((bucket, at) => {
    const [rows, length] = segments[at]!.shape as [number, number];
    const queries = tf.reshape(bucket, [rows, 1, length, 1]);
    return tf.sub(queries, tf.reshape(bucket, [rows, 1, 1, length]));
  });
}

/** Each length bucket's mask, where a piece sees only so many positions of its text to each side. */
function windowMasks(
  batch: PieceBatch,
  { behind = Infinity, ahead }: { behind?: number; ahead: number },
): tf.Tensor[] {
  return distances(batch).map((distance, at) => {
    const beyond = tf.relu(tf.maximum(tf.sub(distance, behind), tf.sub(-ahead, distance)));
    return tf.sub(segmentMask(batch.segments[at]!), tf.mul(beyond, 1e9));
  });
}

function rotation({ positions }: PieceBatch, { frequencies, scale }: Rotary): Rotation {
  // [places, pairs]
  const angles = tf.mul(tf.cast(tf.reshape(positions, [-1, 1]), 'float32'), tf.tensor(frequencies));
  return { cos: tf.mul(tf.cos(angles), scale), sin: tf.mul(tf.sin(angles), scale) };
}

/**
 * Multi-head attention within each row. `project` gives [places, heads × head width], and so does
 * the result. Each length bucket's mask, [rows, 1 or heads, length, length], is added to its scores.
 * Keys and values may have fewer heads. The scores' `scale` is 1 / √(head width) unless given.
 */
function selfAttention(
  project: (role: 'query' | 'key' | 'value') => tf.Tensor,
  masks: readonly tf.Tensor[],
  heads: number,
  scale?: number,
): tf.Tensor {
  const buckets = masks.map(({ shape: [rows, , length] }) => ({ shape: [rows!, length!] }));
  const query = byBucket(project('query'), buckets);
  const key = byBucket(project('key'), buckets);
  const value = byBucket(project('value'), buckets);
  return tf.concat(
    masks.map((mask, at) =>
      attention({ query: query[at]!, key: key[at]!, value: value[at]! }, mask, heads, scale),
    ),
  );
}

/** All of tfjs, and the layers that families have in common. */
export interface Operations {
  tf: typeof tf;
  activations: typeof activations;
  byBucket: typeof byBucket;
  distances: typeof distances;
  layerNorm: typeof layerNorm;
  linear: typeof linear;
  rmsNorm: typeof rmsNorm;
  rotate: typeof rotate;
  rotation: typeof rotation;
  segmentMask: typeof segmentMask;
  selfAttention: typeof selfAttention;
  windowMasks: typeof windowMasks;
}

export const operations: Operations = {
  tf,
  activations,
  byBucket,
  distances,
  layerNorm,
  linear,
  rmsNorm,
  rotate,
  rotation,
  segmentMask,
  selfAttention,
  windowMasks,
};

/** The operations for a batch that shares prefixes: those that work on rows first spread their input. */
export function overPrefixes(plain: Operations, batch: PieceBatch): Operations {
  if (!batch.prefixes) return plain;
  const { prefixAt, placeOf } = batch.prefixes;
  // [prefixes, …] to [places, …]
  const spread = (x: tf.Tensor): tf.Tensor => tf.gather(x, prefixAt);
  const inRows = (given: PieceBatch): PieceBatch => ({
    ...given,
    positions: spread(given.positions),
  });
  return {
    ...plain,
    byBucket: (x, buckets) => plain.byBucket(spread(x), buckets),
    distances: (given) => plain.distances(inRows(given)),
    windowMasks: (given, window) => plain.windowMasks(inRows(given), window),
    selfAttention: (project, ...rest) =>
      tf.gather(
        plain.selfAttention((role) => spread(project(role)), ...rest),
        placeOf,
      ),
  };
}
