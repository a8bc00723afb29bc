import { inBatches, packRows, startsOf } from '@mathlens/compute/packing';
import type { Pieces } from './tokenizer.ts';
import type { PackedRows } from './transformer.ts';

export interface Layout {
  rows: number;
  length: number;
}

export interface Batch {
  input: PackedRows<Int32Array>;
  /** For each formula: its first token's place in the batch and in the result, and its tokens. */
  moves: [from: number, to: number, count: number][];
}

/** Enough for matrix products at full speed, and few enough to stay in the processor's cache. */
const piecesPerBatch = 512;

/** Attention costs grow with a row's length, so rows are as short as the longest formula allows. */
export function layoutFor(formulas: readonly Pieces[]): Layout {
  const longest = formulas.reduce((most, { ids }) => Math.max(most, ids.length), 64);
  const length = 32 * Math.ceil(longest / 32);
  return { rows: Math.ceil(piecesPerBatch / length), length };
}

export const tokenCount = ({ owners }: Pieces): number => Math.max(...owners) + 1;

export function packBatches(
  formulas: readonly Pieces[],
  { rows, length }: Layout,
  firstPosition: number,
): Batch[] {
  const counts = formulas.map(tokenCount);
  const starts = startsOf(counts);
  const packed = packRows(
    formulas.map(({ ids }) => ids.length),
    length,
  );
  return inBatches(packed, rows).map((group) => {
    const filled = (value: number): Int32Array => new Int32Array(rows * length).fill(value);
    const input = {
      pieces: filled(0),
      positions: filled(0),
      segments: filled(-1),
      slots: filled(-1),
    };
    const moves: Batch['moves'] = [];
    group.forEach((row, rowIndex) => {
      for (const { item, start } of row) {
        const at = rowIndex * length + start;
        const { ids, owners } = formulas[item]!;
        input.pieces.set(ids, at);
        input.positions.set(
          ids.map((_, index) => firstPosition + index),
          at,
        );
        input.segments.fill(start, at, at + ids.length);
        input.slots.set(
          owners.map((owner) => (owner < 0 ? -1 : start + owner)),
          at,
        );
        moves.push([at, starts[item]!, counts[item]!]);
      }
    });
    return { input, moves };
  });
}
