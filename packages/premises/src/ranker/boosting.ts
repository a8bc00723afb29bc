// Gradient-boosted decision trees on histograms.
import { seededRandom, shuffled } from '@mathlens/core/random';

/** `rows × width` values, a row after a row. */
export interface Table {
  width: number;
  values: Float32Array;
}

/**
 * Nodes in the order of a walk from the root, the lower branch first. A leaf has column −1 and adds
 * its value. Any other node sends a row on to node `above` if its column exceeds the value.
 */
export interface Tree {
  column: number[];
  value: number[];
  above: number[];
}

export interface BoostingSettings {
  trees: number;
  depth: number;
  rate: number;
  /** Added to each leaf's summed hessian, which shrinks the leaves that rest on few rows. */
  ridge: number;
  /** The share of the columns that each tree may split on. */
  columnShare: number;
}

/** Fills in the loss's first and second derivative for each row, at the present scores. */
export type Loss = (scores: Float64Array, gradients: Float32Array, hessians: Float32Array) => void;

const binCount = 64;
const leastHessian = 1;

interface BinnedColumn {
  /** Bin `b` holds the values above `edges[b - 1]`, up to and including `edges[b]`. */
  edges: number[];
  bins: Uint8Array;
}

/** Half of the edges are quantiles of the positive rows, which are few and lie in a tail. */
function binColumn({ width, values }: Table, column: number, positives: number[]): BinnedColumn {
  const rows = values.length / width;
  const quantiles = (count: number, rowAt: (i: number) => number): number[] => {
    if (count === 0) return [];
    const step = Math.ceil(count / 20_000);
    const sample = Float32Array.from(
      { length: Math.floor(count / step) },
      (_, i) => values[rowAt(i * step) * width + column]!,
    ).sort();
    const cuts = binCount / 2 - 1;
    return Array.from(
      { length: cuts },
      (_, i) => sample[Math.floor(((i + 1) * sample.length) / (cuts + 1))]!,
    );
  };
  const edges = [
    ...new Set([
      ...quantiles(rows, (i) => i),
      ...quantiles(positives.length, (i) => positives[i]!),
    ]),
  ].sort((a, b) => a - b);
  const bins = new Uint8Array(rows);
  for (let row = 0; row < rows; row++) {
    const value = values[row * width + column]!;
    let [low, high] = [0, edges.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (value > edges[middle]!) low = middle + 1;
      else high = middle;
    }
    bins[row] = low;
  }
  return { edges, bins };
}

interface Growth {
  columns: BinnedColumn[];
  allowed: number[];
  gradients: Float32Array;
  hessians: Float32Array;
  settings: BoostingSettings;
}

/** `allowed columns × bins × (gradient, hessian)` sums over `rows`. */
function histogram(
  { columns, allowed, gradients, hessians }: Growth,
  rows: Int32Array,
): Float64Array {
  const sums = new Float64Array(allowed.length * binCount * 2);
  const packed = new Float32Array(rows.length * 2);
  for (let i = 0; i < rows.length; i++) {
    packed[2 * i] = gradients[rows[i]!]!;
    packed[2 * i + 1] = hessians[rows[i]!]!;
  }
  for (let slot = 0; slot < allowed.length; slot++) {
    const { bins } = columns[allowed[slot]!]!;
    const offset = slot * binCount * 2;
    for (let i = 0; i < rows.length; i++) {
      const at = offset + 2 * bins[rows[i]!]!;
      sums[at]! += packed[2 * i]!;
      sums[at + 1]! += packed[2 * i + 1]!;
    }
  }
  return sums;
}

function bestSplit(
  { allowed, settings: { ridge } }: Growth,
  sums: Float64Array,
  gradient: number,
  hessian: number,
): { column: number; bin: number } | undefined {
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
      best = { column: allowed[slot]!, bin };
    }
  }
  return best;
}

/** Moves the rows whose bin is at most `bin` to the front, in order, and counts them. */
function partition(rows: Int32Array, bins: Uint8Array, bin: number): number {
  const upper = new Int32Array(rows.length);
  let low = 0;
  let high = 0;
  for (let i = 0; i < rows.length; i++) {
    if (bins[rows[i]!]! <= bin) rows[low++] = rows[i]!;
    else upper[high++] = rows[i]!;
  }
  rows.set(upper.subarray(0, high), low);
  return low;
}

/** Grows a tree on the `sampled` rows, and adds it to the scores of all rows. */
function growTree(
  growth: Growth,
  sampled: Int32Array,
  all: Int32Array,
  scores: Float64Array,
): Tree {
  const { depth, rate, ridge } = growth.settings;
  const tree: Tree = { column: [], value: [], above: [] };
  const grow = (rows: Int32Array, scored: Int32Array, sums: Float64Array, level: number): void => {
    let gradient = 0;
    let hessian = 0;
    for (let i = 0; i < rows.length; i++) {
      gradient += growth.gradients[rows[i]!]!;
      hessian += growth.hessians[rows[i]!]!;
    }
    const split = level < depth ? bestSplit(growth, sums, gradient, hessian) : undefined;
    const node = tree.above.push(0) - 1;
    if (!split) {
      const value = Number(((-rate * gradient) / (hessian + ridge)).toFixed(6)) + 0;
      tree.column.push(-1);
      tree.value.push(value);
      for (let i = 0; i < scored.length; i++) scores[scored[i]!]! += value;
      return;
    }
    const { bins, edges } = growth.columns[split.column]!;
    tree.column.push(split.column);
    tree.value.push(edges[split.bin]!);
    const [cut, scoredCut] = [partition(rows, bins, split.bin), partition(scored, bins, split.bin)];
    const [lower, upper] = [rows.subarray(0, cut), rows.subarray(cut)];
    // Only the smaller side is counted; the other is what remains of its parent.
    const lowerIsSmaller = lower.length < upper.length;
    const smaller = level + 1 < depth ? histogram(growth, lowerIsSmaller ? lower : upper) : sums;
    for (let at = 0; at < sums.length; at++) sums[at]! -= smaller[at]!;
    grow(lower, scored.subarray(0, scoredCut), lowerIsSmaller ? smaller : sums, level + 1);
    tree.above[node] = tree.above.length;
    grow(upper, scored.subarray(scoredCut), lowerIsSmaller ? sums : smaller, level + 1);
  };
  grow(sampled, all.slice(), histogram(growth, sampled), 0);
  return tree;
}

/** A row whose gradient is smaller than this is sampled in proportion to it, and weighted back up. */
const certainGradient = 0.15;

/** Gradient-boosted trees that correct the scores in `start`. Yields a tree at a time. */
export function* boost(
  examples: { table: Table; labels: Uint8Array; start: ArrayLike<number>; loss: Loss },
  settings: BoostingSettings,
): Generator<Tree> {
  const { table, labels, start, loss } = examples;
  const all = Int32Array.from(labels.keys());
  const positives = [...all.filter((row) => labels[row])];
  const columns = Array.from({ length: table.width }, (_, i) => binColumn(table, i, positives));
  const usable = [...columns.keys()].filter((column) => columns[column]!.bins.some(Boolean));
  const scores = Float64Array.from(start);
  const gradients = new Float32Array(all.length);
  const hessians = new Float32Array(all.length);
  const sampled = new Int32Array(all.length);
  const random = seededRandom('boosting');
  for (let round = 0; round < settings.trees; round++) {
    loss(scores, gradients, hessians);
    // Systematic sampling: one draw for each tree, however many rows there are.
    let credit = random();
    let count = 0;
    for (let row = 0; row < all.length; row++) {
      const chance = Math.min(1, Math.abs(gradients[row]!) / certainGradient);
      credit += chance;
      if (credit < 1) continue;
      credit--;
      gradients[row]! /= chance;
      hessians[row]! /= chance;
      sampled[count++] = row;
    }
    const allowed = shuffled(usable, random).slice(
      0,
      Math.ceil(usable.length * settings.columnShare),
    );
    const growth = { columns, allowed, gradients, hessians, settings };
    yield growTree(growth, sampled.subarray(0, count), all, scores);
  }
}

/** Adds each row's leaves to its score. */
export function addTrees(
  trees: readonly Tree[],
  { width, values }: Table,
  scores: Float64Array,
): void {
  for (const { column, value, above } of trees) {
    for (let row = 0; row < scores.length; row++) {
      let node = 0;
      while (column[node]! >= 0) {
        node = values[row * width + column[node]!]! > value[node]! ? above[node]! : node + 1;
      }
      scores[row]! += value[node]!;
    }
  }
}
