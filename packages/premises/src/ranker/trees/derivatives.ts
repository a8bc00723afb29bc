// Keeps each row's odds, and the loss's derivatives at them, up to date as trees are added.
import { teamOf } from '../threads/team.ts';
import { sharedArray, threadsFor, type ThreadOptions } from '../threads/threads.ts';
import { binCount, type BinnedTable } from './bins.ts';
import type { Tree } from './tree.ts';
import { logisticLoss, rankingLoss, type Objective } from './losses.ts';

/** All its arrays are in shared memory. */
interface Rows extends Objective {
  bins: Uint8Array;
  depth: number;
  /** Where each block of rows ends. No block cuts a group. */
  blockEnds: number[];
  /**
   * The latest tree. For each node: where its column's bins start, its last lower bin, and its two
   * branches. A leaf leads to itself, so every row takes `depth` steps, and none has a branch to foresee.
   */
  steps: Int32Array;
  /** For each leaf, e to the power of its value. */
  factors: Float64Array;
  odds: Float64Array;
  gradients: Float32Array;
  hessians: Float32Array;
}

function descend(steps: Int32Array, bins: Uint8Array, reached: Int32Array): void {
  for (let row = 0; row < reached.length; row++) {
    const at = reached[row]!;
    const isAbove = (steps[at + 1]! - bins[steps[at]! + row]!) >>> 31;
    reached[row] = steps[at + 2 + isAbove]!;
  }
}

function multiply(odds: Float64Array, factors: Float64Array, reached: Int32Array): void {
  for (let row = 0; row < odds.length; row++) odds[row]! *= factors[reached[row]! >> 2]!;
}

/** Returns the function that applies the latest tree to a block of rows, and derives the loss there. */
export function blockUpdater(rows: Rows): (block: number) => void {
  const { blockEnds, groupEnds, steps, factors, depth } = rows;
  const updates = blockEnds.map((end, block) => {
    const first = blockEnds[block - 1] ?? 0;
    const [weights, odds] = [rows.weights.subarray(first, end), rows.odds.subarray(first, end)];
    const ends = groupEnds?.filter((at) => at > first && at <= end).map((at) => at - first);
    const loss = ends ? rankingLoss(weights, ends) : logisticLoss(weights);
    const [bins, reached] = [rows.bins.subarray(first), new Int32Array(end - first)];
    return () => {
      reached.fill(0);
      for (let level = 0; level < depth; level++) descend(steps, bins, reached);
      multiply(odds, factors, reached);
      loss(odds, rows.gradients.subarray(first, end), rows.hessians.subarray(first, end));
    };
  });
  return (block) => updates[block]!();
}

/** About as many rows as stay in the processor's cache. */
const blockRows = 4096;
/** A thread takes as long to start as this many rows take in one tree. */
const leastRowsByTrees = 2.5e7;

function blockEndsOf({ weights, groupEnds }: Objective): number[] {
  const ends: number[] = [];
  for (const end of groupEnds ?? weights.keys())
    if (end - (ends.at(-1) ?? 0) >= blockRows && end < weights.length) ends.push(end);
  return [...ends, weights.length];
}

export interface Derivatives {
  /** Adds a tree, if there is one, and returns each row's derivatives. The caller may overwrite them. */
  after(tree: Tree | undefined): Pick<Rows, 'gradients' | 'hessians'>;
  release(): void;
}

/** The objective's weights must be in shared memory. They may change between trees. */
export function derivativesOf(
  binned: BinnedTable,
  { objective, start }: { objective: Objective; start: ArrayLike<number> },
  { depth, trees, threads }: { depth: number; trees: number } & ThreadOptions,
): Derivatives {
  const nodes = 2 ** (depth + 1);
  const rows: Rows = {
    ...{ ...objective, bins: binned.bins, depth, blockEnds: blockEndsOf(objective) },
    steps: sharedArray(Int32Array, 4 * nodes),
    factors: sharedArray(Float64Array, nodes).fill(1),
    odds: sharedArray(Float64Array, binned.rows),
    gradients: sharedArray(Float32Array, binned.rows),
    hessians: sharedArray(Float32Array, binned.rows),
  };
  rows.odds.set(Float64Array.from(start, Math.exp));
  const team = teamOf(
    { prepare: blockUpdater, module: () => import.meta.resolve('./derivatives.ts') },
    rows,
    {
      parts: rows.blockEnds.length,
      threads: threadsFor(binned.rows * trees, leastRowsByTrees, threads),
    },
  );
  return {
    after(tree) {
      tree?.column.forEach((column, node) => {
        const value = tree.value[node]!;
        rows.factors[node] = Math.exp(value);
        const step =
          column < 0
            ? [0, binCount, 4 * node, 4 * node]
            : [
                column * binned.rows,
                binned.edges[column]!.indexOf(value),
                4 * (node + 1),
                4 * tree.above[node]!,
              ];
        rows.steps.set(step, 4 * node);
      });
      team.round();
      return rows;
    },
    release: team.release,
  };
}
