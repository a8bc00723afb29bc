// The Adam optimiser, in tfjs operations, so that a whole training step is one graph.
import * as tf from '@tensorflow/tfjs';

const beta1 = 0.9;
const beta2 = 0.999;
const epsilon = 1e-8;

/**
 * Both moments start at zero. They are kept as decaying sums, without Adam's factors (1 − β),
 * which `adamScalars` supplies: that saves three passes over the weights in each step.
 */
export interface AdamState<T = tf.Tensor> {
  weights: T;
  momentum: T;
  secondMoment: T;
}

/** The step size and epsilon for `adamStep`, with the bias corrections of `step`, counted from 1. */
export function adamScalars(learningRate: number, step: number): Float32Array {
  const momentumScale = (1 - beta1) / (1 - beta1 ** step);
  const rootScale = Math.sqrt((1 - beta2) / (1 - beta2 ** step));
  return Float32Array.of((learningRate * momentumScale) / rootScale, epsilon / rootScale);
}

/** One step of Adam, equal to PyTorch's with its default settings. */
export function adamStep(state: AdamState, gradient: tf.Tensor, scalars: tf.Tensor): AdamState {
  const [stepSize, floor] = tf.unstack(scalars);
  const momentum = tf.add(tf.mul(state.momentum, beta1), gradient);
  const secondMoment = tf.add(tf.mul(state.secondMoment, beta2), tf.square(gradient));
  const direction = tf.div(momentum, tf.add(tf.sqrt(secondMoment), floor!));
  return { weights: tf.sub(state.weights, tf.mul(direction, stepSize!)), momentum, secondMoment };
}
