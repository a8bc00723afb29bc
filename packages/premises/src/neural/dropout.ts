import type { InputSpec } from '@mathlens/compute';
import { seededRandom, type Random } from '@mathlens/core/random';
import * as tf from '@tensorflow/tfjs';
import type { Dropout } from './star.ts';

const maskCount = 4096;

export interface DropoutPlan {
  inputs: Record<string, InputSpec>;
  draw(random: Random): Record<string, Int32Array>;
  /** For use while tracing. */
  of(batch: Record<string, tf.Tensor>): Dropout;
}

/** Gives 0, the id of an unknown token, in place of a share of the ids. */
export function tokenDropper(rate: number | undefined, random: Random): (id: number) => number {
  return (id) => (rate && random() < rate ? 0 : id);
}

/**
 * Each row is given one of a few thousand fixed masks. A random number for each row, where each
 * element would need one, keeps the drawing in seeded JavaScript at no cost.
 */
export function dropoutPlan(
  rate: number,
  width: number,
  rows: Record<string, number>,
): DropoutPlan {
  const sizes =
    rate > 0 ? Object.entries(rows).map(([name, count]) => [`mask/${name}`, count] as const) : [];
  return {
    inputs: Object.fromEntries(
      sizes.map(([name, count]) => [name, { shape: [count], type: 'int32' }]),
    ),
    draw: (random) =>
      Object.fromEntries(
        sizes.map(([name, length]) => [
          name,
          Int32Array.from({ length }, () => random() * maskCount),
        ]),
      ),
    of(batch) {
      if (rate === 0) return (x) => x;
      const random = seededRandom('dropout');
      const values = Float32Array.from({ length: maskCount * width }, () =>
        random() < rate ? 0 : 1 / (1 - rate),
      );
      const masks = tf.tensor(values, [maskCount, width]);
      return (x, name) => tf.mul(x, tf.gather(masks, batch[`mask/${name}`]!));
    },
  };
}
