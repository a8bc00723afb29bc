// The loss of a Siamese model on a batch's pairs, from the vectors of its statements.
import type { InputSpec } from '@mathlens/compute';
import type { Batch, Parameters } from '@mathlens/compute/training';
import type { Random } from '@mathlens/core/random';
import * as tf from '@tensorflow/tfjs';
import type { Citations } from '../library/task.ts';
import { contrastInputs, contrastInputSpecs, contrastLoss } from './contrast.ts';
import { crossEntropy } from './model.ts';
import type { SiameseSettings } from './settings.ts';
import { pairInputs, type FilledBatch } from './siamese-pairs.ts';
import { pairLogits } from './star.ts';

export interface SiameseLoss {
  inputs: Record<string, InputSpec>;
  inputsOf(filled: FilledBatch, random: Random): Batch;
  /** `vectors` is [statements, width]. */
  of(p: Parameters<tf.Tensor>, vectors: tf.Tensor, batch: Record<string, tf.Tensor>): tf.Tensor;
}

/** For batches of at most `most` pairs, of which about half are true. */
export function siameseLoss(
  { batchNegatives, contrast = 0 }: Pick<SiameseSettings, 'batchNegatives' | 'contrast'>,
  most: number,
  citations: Citations,
): SiameseLoss {
  const capacity = batchNegatives > 0 ? 8 * most : most;
  const mostTrue = Math.ceil(most / 2);
  const [indices, numbers] = [{ shape: [capacity], type: 'int32' as const }, { shape: [capacity] }];
  return {
    inputs: {
      conjectures: indices,
      premises: indices,
      signs: numbers,
      shares: numbers,
      ...(contrast > 0 && contrastInputSpecs(mostTrue)),
    },
    inputsOf: (filled, random) => ({
      ...pairInputs(filled, { capacity, batchNegatives, citations }, random),
      ...(contrast > 0 && contrastInputs(filled, mostTrue, citations)),
    }),
    of(p, vectors, batch) {
      const logits = pairLogits(
        p,
        tf.gather(vectors, batch.conjectures!),
        tf.gather(vectors, batch.premises!),
      );
      const labelled = crossEntropy(logits, batch.signs!, batch.shares!);
      if (contrast === 0) return labelled;
      return tf.add(labelled, tf.mul(contrastLoss(vectors, batch), contrast));
    },
  };
}
