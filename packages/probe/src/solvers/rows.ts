// Packs the whole training set into rows once, for the fast solver.
import type { InputSpec, Numbers } from '@mathlens/compute';
import { packRows } from '@mathlens/compute/packing';
import { rowLength, type Labelled, type Grid } from './batches.ts';
import type { ProbeShape } from '../objectives/distance-probe.ts';

/** Formulas that lie end to end, and stay together for all of training. */
export type Row = { example: Labelled; start: number }[];

export type RowInput = 'vectors' | 'gold' | 'segments' | 'shares';

export function inRows(examples: readonly Labelled[]): { rows: Row[]; length: number } {
  const lengths = examples.map(({ heads }) => heads.length);
  const length = rowLength(lengths);
  const rows = packRows(lengths, length).map((row) =>
    row.map(({ item, start }) => ({ example: examples[item]!, start })),
  );
  return { rows, length };
}

/** `segments` tells a row's formulas apart. `shares` is 1/n for a formula's n tokens, and 0 for padding. */
export function rowInputs(
  { rows, length }: Grid,
  { width, precision }: Omit<ProbeShape, 'rank'>,
): Record<RowInput, InputSpec> {
  return {
    vectors: { shape: [rows, length, width], type: precision },
    gold: { shape: [rows, length, length] },
    segments: { shape: [rows, length], type: 'int32' },
    shares: { shape: [rows, length] },
  };
}

/** Lays out batch after batch in the same array. What remains of an earlier batch has weight 0 in the loss. */
export function vectorFiller(
  { rows, length }: Grid,
  { width, precision }: Omit<ProbeShape, 'rank'>,
): (batch: readonly Row[]) => Labelled['vectors'] {
  const vectors = new (precision === 'float16' ? Uint16Array : Float32Array)(rows * length * width);
  return (batch) => {
    batch.forEach((row, index) => {
      for (const { example, start } of row)
        vectors.set(example.vectors, (index * length + start) * width);
    });
    return vectors;
  };
}

/** The same for the other inputs. */
export function labelFiller({
  rows,
  length,
}: Grid): (batch: readonly Row[]) => Record<Exclude<RowInput, 'vectors'>, Numbers> {
  const tokens = rows * length;
  const gold = new Float32Array(tokens * length);
  const [segments, shares] = [new Int32Array(tokens), new Float32Array(tokens)];
  return (batch) => {
    segments.fill(-1);
    shares.fill(0);
    batch.forEach((row, index) => {
      for (const { example, start } of row) {
        const size = example.heads.length;
        const first = index * length + start;
        const distances = example.gold;
        segments.fill(start, first, first + size);
        shares.fill(1 / size, first, first + size);
        for (let i = 0, at = first * length + start; i < size; i++, at += length)
          for (let j = 0; j < size; j++) gold[at + j] = distances[i * size + j]!;
      }
    });
    return { gold, segments, shares };
  };
}
