import type { Random } from '@mathlens/core/random';
import type { Batch, Parameters, Parametrised } from '@mathlens/compute/training';
import * as tf from '@tensorflow/tfjs';
import type { LabelledPair, Pair } from '../library/task.ts';
import type { TrainingSettings } from './settings.ts';

export interface Scorer {
  /** The log-odds of each pair. No pair's score depends on the others. */
  score(weights: Parameters, pairs: readonly Pair[]): Promise<number[]>;
  release(): Promise<void>;
}

/** What the training loop needs of a neural model. */
export interface Trainable {
  start: Parameters;
  /** A hash of every statement as the model reads it. */
  digest: string;
  loss: Parametrised<tf.Tensor>;
  /** `pairs` is how many of the given pairs a batch holds. The next batch may overwrite its arrays. */
  batches(
    pairs: readonly LabelledPair[],
    random: Random,
  ): Iterable<{ batch: Batch; pairs: number }>;
  /** Whether a batch should hold a conjecture's pairs together, because they share its encoding. */
  groupsPairs: boolean;
  scorer(): Promise<Scorer>;
}

export interface PairModel extends Trainable {
  /** For each embedding table, the entry that each row stands for. */
  vocabularies: (string | number)[][];
  /** A cheaper model with some of the same parameters, which is trained first. */
  pretraining?: {
    model: Trainable;
    settings: TrainingSettings;
    /** The whole model's weights, from those that the cheaper one has learnt. */
    startFrom(weights: Parameters): Parameters;
  };
}

/** Cross-entropy. `signs` are 1 for a positive pair and −1 for a negative; `shares` weigh the pairs, and are 0 for padding. */
export function crossEntropy(logits: tf.Tensor, signs: tf.Tensor, shares: tf.Tensor): tf.Tensor {
  return tf.sum(tf.mul(tf.softplus(tf.neg(tf.mul(logits, signs))), shares));
}
