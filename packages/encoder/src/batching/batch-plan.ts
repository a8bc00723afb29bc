// Chooses the shapes of a corpus's batches. One layout must have a row for the longest formula in
// every batch, and attention over that row is a large share of the work in int8. There a formula's
// vectors are the same in any batch, so the few longest formulas can have a layout of their own.
import { inBatches, packRows, startsOf } from '@mathlens/compute/packing';
import {
  piecesPerBatch,
  placesFor,
  rowLengths,
  shortRow,
  type Batch,
  type BatchLayout,
} from './batches.ts';
import { tokenCount, type Pieces } from '../tokenizer/alignment.ts';

export interface BatchPlan {
  layout: BatchLayout;
  /** For the formulas that fit no row of `layout`. */
  longLayout?: BatchLayout;
}

const rowStep = 32;
/** Compiling a second graph takes about as long as running so many places. */
const costOfGraph = 2000;
/** The usual layout's rows are at most so long, unless they hold the longest formula. */
const longestCut = 256;

const longestRow = (layout: BatchLayout): number => layout[0]!.length;

/** Rows of this length in each number, with short rows in the rest of the batch. */
function layoutsWithRowsOf(length: number): BatchLayout[] {
  if (length === shortRow) return [[{ rows: piecesPerBatch / shortRow, length }]];
  return Array.from({ length: Math.max(1, Math.floor(piecesPerBatch / length)) }, (_, fewer) => {
    const rows = fewer + 1;
    const short = Math.floor((piecesPerBatch - rows * length) / shortRow);
    return [{ rows, length }, ...(short > 0 ? [{ rows: short, length: shortRow }] : [])];
  });
}

/** In places. Attention doubles a place's cost in a row that is about as long as the model is wide. */
function costOf(layout: BatchLayout, lengths: number[], width: number): number {
  const capacities = rowLengths(layout);
  const batches = Math.ceil(packRows(lengths, capacities).length / capacities.length);
  return batches * capacities.reduce((sum, length) => sum + length * (1 + length / width), 0);
}

/** The plan with the least work, for formulas that are packed so many at a time. */
export function cheapestPlan(
  formulas: readonly Pieces[],
  formulasPerPart: number,
  width: number,
): BatchPlan {
  const lengths = formulas.map(placesFor);
  const parts = inBatches(lengths, formulasPerPart);
  const longest = rowStep * Math.ceil(lengths.reduce((a, b) => Math.max(a, b), shortRow) / rowStep);
  const plans = layoutsWithRowsOf(longest).map((layout): BatchPlan => ({ layout }));
  const longLayout = [{ rows: 1, length: longest }];
  for (let cut = shortRow; cut < longest && cut <= longestCut; cut += rowStep)
    plans.push(...layoutsWithRowsOf(cut).map((layout) => ({ layout, longLayout })));

  const costs = plans.map(({ layout, longLayout }) => {
    let cost = longLayout ? costOfGraph : 0;
    for (const part of parts) {
      const usual = part.filter((length) => length <= longestRow(layout));
      const long = part.filter((length) => length > longestRow(layout));
      cost += costOf(layout, usual, width) + (longLayout ? costOf(longLayout, long, width) : 0);
    }
    return cost;
  });
  return plans[costs.indexOf(Math.min(...costs))]!;
}

/** `pack` makes the batches of some formulas in one layout. */
export function packByPlan(
  formulas: readonly Pieces[],
  { layout, longLayout }: BatchPlan,
  pack: (formulas: readonly Pieces[], layout: BatchLayout) => Batch[],
): Batch[] {
  if (!longLayout) return pack(formulas, layout);
  const starts = startsOf(formulas.map(tokenCount));
  function batchesOf(long: boolean): Batch[] {
    const isLong = (at: number): boolean => placesFor(formulas[at]!) > longestRow(layout);
    const chosen = [...formulas.keys()].filter((at) => isLong(at) === long);
    // The number of each of their tokens among all the formulas'.
    const tokens = chosen.flatMap((at) =>
      Array.from({ length: tokenCount(formulas[at]!) }, (_, token) => starts[at]! + token),
    );
    const some = chosen.map((at) => formulas[at]!);
    return pack(some, long ? longLayout! : layout).map(({ input, copies }) => ({
      input,
      copies: copies.map(([place, token, count]) => [place, tokens[token] ?? 0, count]),
      long,
    }));
  }
  return [...batchesOf(false), ...batchesOf(true)];
}
