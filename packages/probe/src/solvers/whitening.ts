// The fast solver's preconditioner: the inverse square root of the vectors' covariance.
import { compile, InputError, sameAs, type EngineOptions } from '@mathlens/compute';
import { inBatches } from '@mathlens/compute/packing';
import { seededRandom, shuffled } from '@mathlens/core/random';
import * as tf from '@tensorflow/tfjs';
import type { ProbeShape } from '../objectives/distance-probe.ts';
import { objectiveOf } from '../objectives/objectives.ts';
import { labelFiller, rowInputs, vectorFiller, type Row } from './rows.ts';

const tokensPerBatch = 2048;
/** A preconditioner need not be exact. */
const tokensPerDimension = 32;

const leastDamping = 0.05;
/** A dimension is massive if its variance is this many times the upper quartile of them all. */
const massiveRatio = 1e5;

/** The covariance of tokens about their own formula's mean, which is all that distances see, or for norms about zero. */
async function covariance(
  rows: readonly Row[],
  length: number,
  shape: ProbeShape,
  options: EngineOptions,
): Promise<Float32Array> {
  const { width } = shape;
  const grid = { rows: Math.ceil(tokensPerBatch / length), length };
  const sample = shuffled(rows, seededRandom('whitening')).slice(
    0,
    Math.ceil((tokensPerDimension * width) / length),
  );
  const formulas = sample.flat().length;
  const program = await compile(
    {
      inputs: { ...rowInputs(grid, shape), total: { shape: [width, width] } },
      compute({ vectors, segments, shares, total }) {
        const column = tf.expandDims(shares, 2);
        const means = tf.matMul(tf.mul(sameAs(segments, segments), column), vectors);
        const centred = objectiveOf(shape).reads === 'norms' ? vectors : tf.sub(vectors, means);
        const scaled = tf.reshape(tf.mul(centred, tf.sqrt(tf.div(column, formulas))), [-1, width]);
        return { total: tf.add(total, tf.matMul(scaled, scaled, true, false)) };
      },
    },
    options,
  );
  try {
    const [labelsOf, vectorsOf] = [labelFiller(grid), vectorFiller(grid, shape)];
    let total: Float32Array = new Float32Array(width * width);
    for (const batch of inBatches(sample, grid.rows)) {
      const inputs = { ...labelsOf(batch), vectors: vectorsOf(batch), total };
      total = (await program.run(inputs)).total as Float32Array;
    }
    return total;
  } finally {
    await program.release();
  }
}

/**
 * Each round of the iteration below maps the root s of an eigenvalue to x (3 − x²) / 2, with x = a s.
 * These are the a that bring all of [least, 1] to 1 soonest: each gives both ends the same image.
 */
function roundScales(least: number): number[] {
  const scales: number[] = [];
  while (least < 1 - 1e-6) {
    // A bolder scale would send the largest eigenvalue so near 0 that it lost its digits.
    const end = Math.max(least, 0.1);
    const scale = Math.sqrt(3 / (1 + end + end ** 2));
    scales.push(scale);
    least = (scale * least * (3 - (scale * least) ** 2)) / 2;
  }
  return scales;
}

/**
 * (matrix + damping × I)^(−1/2) for a positive semidefinite matrix, by the Newton–Schulz iteration,
 * which needs only matrix products.
 */
export async function inverseRoot(
  matrix: Float32Array,
  damping: number,
  options: EngineOptions,
): Promise<Float32Array> {
  const width = Math.sqrt(matrix.length);
  const identity = new Float32Array(matrix.length);
  let squares = 0;
  for (let i = 0; i < width; i++) identity[i * (width + 1)] = 1;
  for (let at = 0; at < matrix.length; at++) squares += matrix[at]! ** 2;
  const bound = Math.sqrt(squares) + damping;
  const square = { shape: [width, width] };
  const program = await compile(
    {
      inputs: { matrix: square, identity: square },
      compute(given) {
        let root = tf.div(tf.add(given.matrix, tf.mul(given.identity, damping)), bound);
        let inverse = given.identity;
        for (const scale of roundScales(Math.sqrt(damping / bound))) {
          const isFirst = inverse === given.identity;
          const product = isFirst ? root : tf.matMul(inverse, root);
          const factor = tf.sub(
            tf.mul(given.identity, 1.5 * scale),
            tf.mul(product, 0.5 * scale ** 3),
          );
          root = tf.matMul(root, factor);
          inverse = isFirst ? factor : tf.matMul(factor, inverse);
        }
        return { inverse: tf.div(inverse, Math.sqrt(bound)) };
      },
    },
    options,
  );
  return (await program.run({ matrix, identity }).finally(program.release)).inverse as Float32Array;
}

const variancesOf = (matrix: Float32Array, width: number): Float32Array =>
  Float32Array.from({ length: width }, (_, i) => matrix[i * (width + 1)]!);

/**
 * A factor for each dimension: 1, or what shrinks a massive one to an ordinary size. Decoders have
 * such dimensions, and in float32 the inverse root could not resolve the others beside them.
 */
function shrinkingFactors(variances: Float32Array): Float32Array {
  const ordinary = variances.toSorted()[Math.floor(0.75 * variances.length)]!;
  return variances.map((variance) =>
    ordinary > 0 && variance > massiveRatio * ordinary ? Math.sqrt(ordinary / variance) : 1,
  );
}

/**
 * A matrix that evens out the vectors' variance. A probe overfits on the faint
 * directions, so the fewer tokens there are, the less those are raised.
 */
export async function whitening(
  rows: readonly Row[],
  length: number,
  shape: ProbeShape,
  options: EngineOptions,
): Promise<Float32Array> {
  const { width } = shape;
  const given = await covariance(rows, length, shape, options);
  const factors = shrinkingFactors(variancesOf(given, width));
  const rowFactor = (at: number): number => factors[Math.floor(at / width)]!;
  const isShrunk = factors.some((factor) => factor !== 1);
  const matrix = isShrunk
    ? given.map((value, at) => value * rowFactor(at) * factors[at % width]!)
    : given;
  const variances = variancesOf(matrix, width).sort();
  const largest = variances.at(-1)!;
  if (!Number.isFinite(largest))
    throw new InputError("The probe's loss is not a number. Check the vectors.");
  // The median passes over the few huge dimensions that some encoders have.
  const typical = Math.max(variances[width >> 1]!, largest / 1e4) || 1;
  // A metric has width²/2 parameters. The damping is their number for each training token.
  const damping = Math.max(leastDamping, width ** 2 / 2 / (rows.length * length));
  const root = await inverseRoot(matrix, typical * damping, options);
  return isShrunk ? root.map((value, at) => value * rowFactor(at)) : root;
}
