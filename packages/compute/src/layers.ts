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
export function linear(x: tf.Tensor, weight: tf.Tensor, bias: tf.Tensor): tf.Tensor {
  if (canFuse()) return tf.engine().runKernel('Linear', { x, weight, bias });
  return tf.add(tf.matMul(x, weight, false, true), bias);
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
 * On the CPU, ONNX Runtime's own MultiHeadAttention is slower than these operators.
 */
export function attention(
  parts: Record<'query' | 'key' | 'value', tf.Tensor>,
  mask: tf.Tensor,
  heads: number,
): tf.Tensor {
  const [rows, , length] = mask.shape as [number, number, number];
  const width = parts.query.shape[1]!;
  // [rows, heads, length, width / heads]
  const byHead = (x: tf.Tensor): tf.Tensor =>
    tf.transpose(tf.reshape(x, [rows, length, heads, -1]), [0, 2, 1, 3]);
  const scores = tf.matMul(
    byHead(tf.mul(parts.query, Math.sqrt(heads / width))),
    byHead(parts.key),
    false,
    true,
  );
  const mixed = tf.matMul(tf.softmax(tf.add(scores, mask)), byHead(parts.value));
  return tf.reshape(tf.transpose(mixed, [0, 2, 1, 3]), [-1, width]);
}
