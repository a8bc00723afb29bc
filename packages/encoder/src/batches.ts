import { inBatches, packRows, startsOf } from '@mathlens/compute/packing';
import type { Pieces } from './tokenizer.ts';
import type { PackedRows } from './transformer.ts';

/** A batch's rows, on shelves of one length each. Their places are numbered right through. */
export type Layout = { rows: number; length: number }[];

export interface Batch {
  input: PackedRows<Int32Array>;
  /** For each formula: its first token's place in the batch and in the result, and its tokens. */
  moves: [from: number, to: number, count: number][];
}

/** Enough for matrix products at full speed, and few enough to waste little on the last batch. */
const piecesPerBatch = 768;
const shortRow = 64;
/** Some parts of a corpus have more long formulas than others. */
const slack = 1.2;

/** Attention costs grow with a row's length, so only the few long formulas get long rows. */
export function layoutFor(formulas: readonly Pieces[]): Layout {
  const lengths = formulas.map(({ ids }) => ids.length);
  const long = lengths.filter((length) => length > shortRow);
  if (long.length === 0) return [{ rows: piecesPerBatch / shortRow, length: shortRow }];
  const length = 32 * Math.ceil(long.reduce((a, b) => Math.max(a, b)) / 32);
  const share = Math.min(1, (slack * startsOf(long).at(-1)!) / startsOf(lengths).at(-1)!);
  const rows = Math.ceil((share * piecesPerBatch) / length);
  const short = Math.floor((piecesPerBatch - rows * length) / shortRow);
  return [{ rows, length }, ...(short > 0 ? [{ rows: short, length: shortRow }] : [])];
}

const rowLengths = (layout: Layout): number[] =>
  layout.flatMap(({ rows, length }) => new Array<number>(rows).fill(length));

export const tokenCount = ({ owners }: Pieces): number => Math.max(...owners) + 1;

export function packBatches(
  formulas: readonly Pieces[],
  layout: Layout,
  firstPosition: number,
): Batch[] {
  const counts = formulas.map(tokenCount);
  const starts = startsOf(counts);
  const capacities = rowLengths(layout);
  const firsts = startsOf(capacities);
  const packed = packRows(
    formulas.map(({ ids }) => ids.length),
    capacities,
  );
  return inBatches(packed, capacities.length).map((group) => {
    const filled = (value: number): Int32Array => new Int32Array(firsts.at(-1)!).fill(value);
    const input = {
      pieces: filled(0),
      positions: filled(0),
      segments: filled(-1),
      slots: filled(-1),
    };
    const moves: Batch['moves'] = [];
    group.forEach((row, rowIndex) => {
      for (const { item, start } of row) {
        const at = firsts[rowIndex]! + start;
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
