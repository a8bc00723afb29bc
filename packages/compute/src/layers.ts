import * as tf from '@tensorflow/tfjs';
import { tracingBackend } from './trace.ts';

/** ONNX Runtime has single operators for these layers, but no gradients for them. */
function canFuse(): boolean {
  return tf.getBackend() === tracingBackend && tf.engine().state.gradientDepth === 0;
}

/** The exact form, with the error function. */
export function gelu(x: tf.Tensor): tf.Tensor {
  if (canFuse()) return tf.engine().runKernel('Gelu', { x });
  return tf.mul(tf.mul(x, 0.5), tf.add(tf.erf(tf.mul(x, Math.SQRT1_2)), 1));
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
