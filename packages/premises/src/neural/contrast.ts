// A loss that sets each true pair of a batch against the others, by the cosines of their vectors.
import type { InputSpec } from '@mathlens/compute';
import type { Batch } from '@mathlens/compute/training';
import * as tf from '@tensorflow/tfjs';
import type { Citations } from '../library/task.ts';
import type { FilledBatch } from './siamese-pairs.ts';

/** Turns cosines into logits. */
const inverseTemperature = 10;
/** Keeps a padded vector's length, and the odds of a pair with no rival, above zero. */
const tiny = 1e-12;

/** For a batch of at most `capacity` true pairs. */
export function contrastInputSpecs(capacity: number): Record<string, InputSpec> {
  const indices = { shape: [capacity], type: 'int32' as const };
  return {
    trueConjectures: indices,
    truePremises: indices,
    trueShares: { shape: [capacity] },
    rivals: { shape: [capacity, capacity] },
  };
}

/**
 * `rivals` is 1 where one true pair's conjecture and another's premise make a negative pair: the
 * premise is neither the conjecture itself nor one that it cites. A premise that several pairs have
 * counts once, since more would push a statement away for being popular.
 */
export function contrastInputs(
  { items, batchIndexOf }: FilledBatch,
  capacity: number,
  citations: Citations,
): Batch {
  const truths = items.filter(({ label }) => label).slice(0, capacity);
  const inputs = {
    trueConjectures: new Int32Array(capacity),
    truePremises: new Int32Array(capacity),
    trueShares: new Float32Array(capacity).fill(1 / truths.length, 0, truths.length),
    rivals: new Float32Array(capacity * capacity),
  };
  const columns = new Map(truths.map(({ premise }, column) => [premise, column]));
  truths.forEach(({ conjecture, premise }, row) => {
    inputs.trueConjectures[row] = batchIndexOf.get(conjecture)!;
    inputs.truePremises[row] = batchIndexOf.get(premise)!;
    const cited = citations[conjecture]!;
    for (const [other, column] of columns) {
      if (other !== conjecture && !cited.includes(other))
        inputs.rivals[row * capacity + column] = 1;
    }
  });
  return inputs;
}

/** The cross-entropy of each true pair in a softmax with its rivals. `vectors` is [statements, width]. */
export function contrastLoss(vectors: tf.Tensor, batch: Record<string, tf.Tensor>): tf.Tensor {
  const lengths = tf.sqrt(tf.add(tf.sum(tf.square(vectors), 1, true), tiny));
  const directions = tf.div(vectors, lengths);
  const conjectures = tf.mul(tf.gather(directions, batch.trueConjectures!), inverseTemperature);
  const premises = tf.gather(directions, batch.truePremises!);
  const trueLogits = tf.sum(tf.mul(conjectures, premises), 1);
  // [conjecture, premise]
  const odds = tf.mul(tf.exp(tf.matMul(conjectures, premises, false, true)), batch.rivals!);
  const rivalLogits = tf.log(tf.add(tf.sum(odds, 1), tiny));
  return tf.sum(tf.mul(tf.softplus(tf.sub(rivalLogits, trueLogits)), batch.trueShares!));
}
