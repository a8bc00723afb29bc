// A table's columns as small whole numbers, over which the trees' histograms are summed.
import type { Table } from './boosting.ts';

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
  const padded = new Float32Array(width * binCount).fill(Infinity);
  edges.forEach((cuts, column) => padded.set(cuts, column * binCount));
  const bins = new Uint8Array(width * rows);
  // A row at a time, as the table lies in memory, and by a binary search without branches.
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < width; column++) {
      const value = values[row * width + column]!;
      const first = column * binCount - 1;
      let bin = 0;
      for (let step = binCount / 2; step > 0; step >>= 1)
        bin += step * +(value > padded[first + bin + step]!);
      bins[column * rows + row] = bin;
    }
  }
  return { rows, edges, bins };
}

export const binsOf = ({ rows, bins }: BinnedTable, column: number): Uint8Array =>
  bins.subarray(column * rows, (column + 1) * rows);
