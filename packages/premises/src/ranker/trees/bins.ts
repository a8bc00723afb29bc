// A table's columns as small whole numbers, over which the trees' histograms are summed.
import { sharedArray } from '../threads/threads.ts';
import type { Table } from './tree.ts';

export const binCount = 64;

export interface BinnedTable {
  rows: number;
  /** For each column: bin `b` holds the values above `edges[b - 1]`, up to and including `edges[b]`. */
  edges: number[][];
  /** [columns, rows] */
  bins: Uint8Array;
}

const largestSample = 20_000;

/** Half a column's edges, from an even sample of these rows. */
function quantiles({ width, values }: Table, column: number, rows: Int32Array): number[] {
  if (rows.length === 0) return [];
  const step = Math.ceil(rows.length / largestSample);
  const sample = new Float32Array(Math.floor(rows.length / step));
  for (let i = 0; i < sample.length; i++) sample[i] = values[rows[i * step]! * width + column]!;
  sample.sort();
  const cuts = binCount / 2 - 1;
  return Array.from(
    { length: cuts },
    (_, i) => sample[Math.floor(((i + 1) * sample.length) / (cuts + 1))]!,
  );
}

/** A binary search of `binCount` edges, without branches. */
function binOf(value: number, edges: Float32Array): number {
  let bin = 32 * +(value > edges[31]!);
  bin += 16 * +(value > edges[bin + 15]!);
  bin += 8 * +(value > edges[bin + 7]!);
  bin += 4 * +(value > edges[bin + 3]!);
  bin += 2 * +(value > edges[bin + 1]!);
  return bin + +(value > edges[bin]!);
}

/** The table lies by rows and the bins by columns, so this many rows are binned together. */
const rowsInCache = 256;

/** Half of the edges are quantiles of the positive rows, which are few and lie in a tail. */
export function binTable(table: Table, labels: Uint8Array): BinnedTable {
  const { width, values } = table;
  const rows = labels.length;
  const all = Int32Array.from(labels.keys());
  const positives = all.filter((row) => labels[row]);
  const edges = Array.from({ length: width }, (_, column) => {
    const cuts = [all, positives].flatMap((some) => quantiles(table, column, some));
    return [...new Set(cuts)].sort((a, b) => a - b);
  });
  const padded = edges.map((cuts) =>
    Float32Array.from({ length: binCount }, (_, at) => cuts[at] ?? Infinity),
  );
  const bins = sharedArray(Uint8Array, width * rows);
  for (let first = 0; first < rows; first += rowsInCache) {
    const end = Math.min(rows, first + rowsInCache);
    for (let column = 0; column < width; column++) {
      const cuts = padded[column]!;
      for (let row = first; row < end; row++)
        bins[column * rows + row] = binOf(values[row * width + column]!, cuts);
    }
  }
  return { rows, edges, bins };
}

export const binsOf = ({ rows, bins }: BinnedTable, column: number): Uint8Array =>
  bins.subarray(column * rows, (column + 1) * rows);
