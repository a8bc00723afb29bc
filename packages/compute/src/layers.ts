// The layers of a transformer, in tfjs operations.
import * as tf from '@tensorflow/tfjs';
import { tracingBackend } from './trace/trace.ts';

/** ONNX Runtime has single operators for these layers, but no gradients for them. */
function canFuse(): boolean {
  return tf.getBackend() === tracingBackend && tf.engine().state.gradientDepth === 0;
}

/** The exact form has the error function. The other approximates it with `tanh`. */
export function gelu(x: tf.Tensor, form: 'exact' | 'tanh' = 'exact'): tf.Tensor {
  if (canFuse()) return tf.engine().runKernel(form === 'exact' ? 'Gelu' : 'GeluTanh', { x });
  if (form === 'exact') return tf.mul(tf.mul(x, 0.5), tf.add(tf.erf(tf.mul(x, Math.SQRT1_2)), 1));
  const cubic = tf.mul(x, tf.add(tf.mul(tf.square(x), 0.044715), 1));
  return tf.mul(tf.mul(x, 0.5), tf.add(tf.tanh(tf.mul(cubic, Math.sqrt(2 / Math.PI))), 1));
}

/** `x` is [rows, in], and `weight` is [out, in]. */
export function linear(x: tf.Tensor, weight: tf.Tensor, bias?: tf.Tensor): tf.Tensor {
  if (bias && canFuse()) return tf.engine().runKernel('Linear', { x, weight, bias });
  const product = tf.matMul(x, weight, false, true);
  return bias ? tf.add(product, bias) : product;
}

/** Normalises the last axis. */
export function layerNorm(
  x: tf.Tensor,
  gain: tf.Tensor,
  bias: tf.Tensor,
  epsilon: number,
): tf.Tensor {
  if (canFuse()) return tf.engine().runKernel('LayerNorm', { x, gain, bias }, { epsilon });
  const centred = tf.sub(x, tf.mean(x, -1, true));
  const deviation = tf.sqrt(tf.add(tf.mean(tf.square(centred), -1, true), epsilon));
  return tf.add(tf.mul(tf.div(centred, deviation), gain), bias);
}

/** Scales the last axis to a root mean square of 1, and then by `gain`. */
export function rmsNorm(x: tf.Tensor, gain: tf.Tensor, epsilon: number): tf.Tensor {
  if (canFuse()) return tf.engine().runKernel('RmsNorm', { x, gain }, { epsilon });
  return tf.mul(tf.mul(x, tf.rsqrt(tf.add(tf.mean(tf.square(x), -1, true), epsilon))), gain);
}

/** The angles by which rotary positions turn each place's pairs of columns, each [places, pairs]. */
export type Rotation = Record<'cos' | 'sin', tf.Tensor>;

/**
 * Rotary positions, on [places, heads × head width]. In each head, column `i` turns with column
 * `pairs + i`, and the columns after those stay as they are.
 */
export function rotate(x: tf.Tensor, { cos, sin }: Rotation, heads: number): tf.Tensor {
  if (canFuse()) return tf.engine().runKernel('Rotate', { x, cos, sin }, { heads });
  const [places, pairs] = cos.shape as [number, number];
  const unturned = x.shape[1]! / heads - 2 * pairs;
  const sizes = unturned ? [pairs, pairs, unturned] : [pairs, pairs];
  const [first, second, ...rest] = tf.split(tf.reshape(x, [places, heads, -1]), sizes, 2);
  const times = (half: tf.Tensor, factors: tf.Tensor): tf.Tensor =>
    tf.mul(half, tf.expandDims(factors, 1));
  const turned = [
    tf.sub(times(first!, cos), times(second!, sin)),
    tf.add(times(second!, cos), times(first!, sin)),
  ];
  return tf.reshape(tf.concat([...turned, ...rest], 2), x.shape);
}

/** 1 where an element of `column` equals one of `row`, else 0: […, n] and […, m] give […, n, m]. */
export function sameAs(column: tf.Tensor, row: tf.Tensor): tf.Tensor {
  return tf.cast(tf.equal(tf.expandDims(column, -1), tf.expandDims(row, -2)), 'float32');
}

/** [rows, 1, length, length]: 0 within a segment of a row, and far below any score across two. */
export function segmentMask(segments: tf.Tensor): tf.Tensor {
  return tf.expandDims(tf.mul(tf.sub(sameAs(segments, segments), 1), 1e9), 1);
}

/**
 * Multi-head attention under a `segmentMask`. The inputs and the result are [rows × length, width].
 * Keys and values may have fewer heads than queries, and each then serves a group of neighbours.
 * On the CPU, ONNX Runtime's own MultiHeadAttention is slower than these operators.
 */
export function attention(
  parts: Record<'query' | 'key' | 'value', tf.Tensor>,
  mask: tf.Tensor,
  heads: number,
  scale: number = Math.sqrt(heads / parts.query.shape[1]!),
): tf.Tensor {
  const [rows, , length] = mask.shape as [number, number, number];
  const width = parts.query.shape[1]!;
  const keyHeads = (heads * parts.key.shape[1]!) / width;
  // [rows, its heads, length, head width]
  const byHead = (x: tf.Tensor): tf.Tensor =>
    tf.transpose(tf.reshape(x, [rows, length, -1, width / heads]), [0, 2, 1, 3]);
  // A group's queries lie end to end, as one longer head, so that no key or value is copied.
  const asHeads = (count: number, x: tf.Tensor): tf.Tensor =>
    tf.reshape(x, [rows, count, -1, x.shape[3]!]);
  const queries = asHeads(keyHeads, byHead(tf.mul(parts.query, scale)));
  const scores = asHeads(heads, tf.matMul(queries, byHead(parts.key), false, true));
  const shares = asHeads(keyHeads, tf.softmax(tf.add(scores, mask)));
  const mixed = asHeads(heads, tf.matMul(shares, byHead(parts.value)));
  return tf.reshape(tf.transpose(mixed, [0, 2, 1, 3]), [-1, width]);
}
