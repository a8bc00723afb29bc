// The work of erasure that grows with the number of states, and so runs on the engine.
// States come as a list of [rows, width], one for each formula.
import { compile, type EngineOptions } from '@mathlens/compute';
import * as tf from '@tensorflow/tfjs';
import type { Subspace } from './subspaces.ts';

const rowsPerBatch = 512;

function* rowsOf(states: readonly Float32Array[], width: number): Generator<Float32Array> {
  for (const formula of states)
    for (let at = 0; at < formula.length; at += width) yield formula.subarray(at, at + width);
}

/** Batches of the rows less the mean, filled up with zeros, each with the rows that it was made of. */
function* centredBatches(
  states: readonly Float32Array[],
  mean: Float32Array,
): Generator<{ centred: Float32Array; rows: Float32Array[] }> {
  const width = mean.length;
  const centred = new Float32Array(rowsPerBatch * width);
  let rows: Float32Array[] = [];
  for (const row of rowsOf(states, width)) {
    const start = rows.length * width;
    for (let at = 0; at < width; at++) centred[start + at] = row[at]! - mean[at]!;
    if (rows.push(row) < rowsPerBatch) continue;
    yield { centred, rows };
    rows = [];
  }
  if (rows.length > 0) yield { centred: centred.fill(0, rows.length * width), rows };
}

export function meanState(states: readonly Float32Array[], width: number): Float32Array {
  const sums = new Float64Array(width);
  let count = 0;
  for (const row of rowsOf(states, width)) {
    for (let at = 0; at < width; at++) sums[at]! += row[at]!;
    count++;
  }
  return Float32Array.from(sums, (sum) => sum / count);
}

/** The mean outer product of the states less `mean`, [width, width]. */
export async function secondMoment(
  states: readonly Float32Array[],
  mean: Float32Array,
  options: EngineOptions,
): Promise<Float32Array> {
  const width = mean.length;
  const program = await compile(
    {
      inputs: { centred: { shape: [rowsPerBatch, width] }, sum: { shape: [width, width] } },
      compute: ({ centred, sum }) => ({ sum: tf.add(sum, tf.matMul(centred, centred, true)) }),
    },
    options,
  );
  let sum: Float32Array = new Float32Array(width * width);
  let count = 0;
  try {
    for (const { centred, rows } of centredBatches(states, mean)) {
      sum = (await program.run({ centred, sum })).sum as Float32Array;
      count += rows.length;
    }
  } finally {
    await program.release();
  }
  return sum.map((value) => value / count);
}

/** A copy of the states, each of which looks in the subspace as the mean does. */
export async function erased(
  states: readonly Float32Array[],
  { read, write, mean }: Pick<Subspace, 'read' | 'write'> & { mean: Float32Array },
  options: EngineOptions,
): Promise<Float32Array[]> {
  const width = mean.length;
  const copies = states.map((formula) => formula.slice());
  if (read.length === 0) return copies;
  const basis = { shape: [width, read.length / width] };
  const program = await compile(
    {
      inputs: { centred: { shape: [rowsPerBatch, width] }, read: basis, write: basis },
      compute: ({ centred, read, write }) => ({
        removed: tf.matMul(tf.matMul(centred, read), write, false, true),
      }),
    },
    options,
  );
  try {
    for (const { centred, rows } of centredBatches(copies, mean)) {
      const { removed } = await program.run({ centred, read, write });
      rows.forEach((row, index) => {
        for (let at = 0; at < width; at++) row[at]! -= removed[index * width + at]!;
      });
    }
  } finally {
    await program.release();
  }
  return copies;
}
