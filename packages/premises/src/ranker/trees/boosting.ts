// Gradient-boosted decision trees on histograms.
import { seededRandom, shuffled } from '@mathlens/core/random';
import type { ThreadOptions } from '../threads/threads.ts';
import { binCount, binsOf, binTable, type BinnedTable } from './bins.ts';
import { derivativesOf } from './derivatives.ts';
import type { Objective } from './losses.ts';
import type { Table, Tree } from './tree.ts';

export interface BoostingSettings {
  trees: number;
  depth: number;
  rate: number;
  /** Added to each leaf's summed hessian, which shrinks the leaves that rest on few rows. */
  ridge: number;
  /** The share of the columns that each tree may split on. */
  columnShare: number;
}

const leastHessian = 1;

/** What one tree is grown from: a sample of the rows, in the columns that it may split on. */
interface Growth {
  binned: BinnedTable;
  allowed: number[];
  /** [sampled rows, allowed columns] */
  bins: Uint8Array;
  /** Of the sampled rows, weighted back up. */
  gradients: Float32Array;
  hessians: Float32Array;
  settings: BoostingSettings;
}

function gatherBins(binned: BinnedTable, allowed: number[], rows: Int32Array): Uint8Array {
  const width = allowed.length;
  const gathered = new Uint8Array(rows.length * width);
  for (let slot = 0; slot < width; slot++) {
    const bins = binsOf(binned, allowed[slot]!);
    for (let i = 0; i < rows.length; i++) gathered[i * width + slot] = bins[rows[i]!]!;
  }
  return gathered;
}

/** `allowed columns × bins × (gradient, hessian)` sums over these rows of the sample. */
function histogram({ allowed, bins, gradients, hessians }: Growth, rows: Int32Array): Float64Array {
  const width = allowed.length;
  const sums = new Float64Array(width * binCount * 2);
  const stride = binCount * 2;
  for (let i = 0; i < rows.length; i++) {
    const gradient = gradients[rows[i]!]!;
    const hessian = hessians[rows[i]!]!;
    const end = (rows[i]! + 1) * width;
    for (let cell = end - width, first = 0; cell < end; cell++, first += stride) {
      const at = first + 2 * bins[cell]!;
      sums[at]! += gradient;
      sums[at + 1]! += hessian;
    }
  }
  return sums;
}

function bestSplit(
  { allowed, settings: { ridge } }: Growth,
  sums: Float64Array,
  gradient: number,
  hessian: number,
): { slot: number; bin: number } | undefined {
  let best;
  let bestGain = gradient ** 2 / (hessian + ridge) + 1e-9;
  for (let slot = 0; slot < allowed.length; slot++) {
    let lowGradient = 0;
    let lowHessian = 0;
    for (let bin = 0; bin < binCount - 1; bin++) {
      lowGradient += sums[(slot * binCount + bin) * 2]!;
      lowHessian += sums[(slot * binCount + bin) * 2 + 1]!;
      if (lowHessian < leastHessian || hessian - lowHessian < leastHessian) continue;
      const gain =
        (lowGradient * lowGradient) / (lowHessian + ridge) +
        ((gradient - lowGradient) * (gradient - lowGradient)) / (hessian - lowHessian + ridge);
      if (gain <= bestGain) continue;
      bestGain = gain;
      best = { slot, bin };
    }
  }
  return best;
}

/** Moves the rows whose bin is at most `bin` to the front, in order, and counts them. */
function partition({ allowed, bins }: Growth, rows: Int32Array, slot: number, bin: number): number {
  const width = allowed.length;
  const upper = new Int32Array(rows.length);
  let high = 0;
  // Each row is written to both sides, because a branch could not be foreseen.
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i]!;
    rows[i - high] = row;
    upper[high] = row;
    high += (bin - bins[row * width + slot]!) >>> 31;
  }
  rows.set(upper.subarray(0, high), rows.length - high);
  return rows.length - high;
}

function sumOf(values: Float32Array, rows: Int32Array): number {
  let sum = 0;
  for (let i = 0; i < rows.length; i++) sum += values[rows[i]!]!;
  return sum;
}

function subtract(sums: Float64Array, part: Float64Array): void {
  for (let at = 0; at < sums.length; at++) sums[at]! -= part[at]!;
}

function growTree(growth: Growth): Tree {
  const { binned, allowed } = growth;
  const { depth, rate, ridge } = growth.settings;
  const tree: Tree = { column: [], value: [], above: [] };
  const grow = (rows: Int32Array, sums: Float64Array, level: number): void => {
    const [gradient, hessian] = [sumOf(growth.gradients, rows), sumOf(growth.hessians, rows)];
    const split = level < depth ? bestSplit(growth, sums, gradient, hessian) : undefined;
    const node = tree.above.push(0) - 1;
    if (!split) {
      const value = Number(((-rate * gradient) / (hessian + ridge)).toFixed(6)) + 0;
      tree.column.push(-1);
      tree.value.push(value);
      return;
    }
    const { slot, bin } = split;
    tree.column.push(allowed[slot]!);
    tree.value.push(binned.edges[allowed[slot]!]![bin]!);
    const cut = partition(growth, rows, slot, bin);
    const [lower, upper] = [rows.subarray(0, cut), rows.subarray(cut)];
    // Only the smaller side is counted; the other is what remains of its parent.
    const lowerIsSmaller = lower.length < upper.length;
    const smaller = level + 1 < depth ? histogram(growth, lowerIsSmaller ? lower : upper) : sums;
    subtract(sums, smaller);
    grow(lower, lowerIsSmaller ? smaller : sums, level + 1);
    tree.above[node] = tree.above.length;
    grow(upper, lowerIsSmaller ? sums : smaller, level + 1);
  };
  const sampled = new Int32Array(growth.gradients.length);
  for (let row = 0; row < sampled.length; row++) sampled[row] = row;
  grow(sampled, histogram(growth, sampled), 0);
  return tree;
}

/** A row whose gradient is smaller than this is sampled in proportion to it, and weighted back up. */
const certainGradient = 0.15;

/**
 * Systematic sampling: one `draw` for a tree, however many rows there are. Moves the sampled rows'
 * derivatives to the front, writes their numbers to `sampled`, and counts them.
 */
function sampleRows(
  gradients: Float32Array,
  hessians: Float32Array,
  draw: number,
  sampled: Int32Array,
): number {
  let credit = draw;
  let count = 0;
  for (let row = 0; row < gradients.length; row++) {
    const chance = Math.min(1, Math.abs(gradients[row]!) / certainGradient);
    credit += chance;
    if (credit < 1) continue;
    credit--;
    gradients[count] = gradients[row]! / chance;
    hessians[count] = hessians[row]! / chance;
    sampled[count++] = row;
  }
  return count;
}

/** Gradient-boosted trees that correct the scores in `start`. Yields a tree at a time. */
export function* boost(
  examples: { table: Table; labels: Uint8Array; start: ArrayLike<number>; objective: Objective },
  settings: BoostingSettings & ThreadOptions,
): Generator<Tree> {
  const binned = binTable(examples.table, examples.labels);
  const usable = [...binned.edges.keys()].filter((column) => binsOf(binned, column).some(Boolean));
  const sampled = new Int32Array(binned.rows);
  const random = seededRandom('boosting');
  const derivatives = derivativesOf(binned, examples, settings);
  try {
    for (let round = 0, tree: Tree | undefined; round < settings.trees; round++) {
      const { gradients, hessians } = derivatives.after(tree);
      const count = sampleRows(gradients, hessians, random(), sampled);
      const allowed = shuffled(usable, random).slice(
        0,
        Math.ceil(usable.length * settings.columnShare),
      );
      const sample = {
        bins: gatherBins(binned, allowed, sampled.subarray(0, count)),
        gradients: gradients.subarray(0, count),
        hessians: hessians.subarray(0, count),
      };
      tree = growTree({ binned, allowed, ...sample, settings });
      yield tree;
    }
  } finally {
    derivatives.release();
  }
}
