import { inBatches, packRows, startsOf } from '@mathlens/compute/packing';
import { runsOf, tokenCount, type Pieces } from './tokenizer/alignment.ts';
import type { Span } from './formula.ts';
import type { PackedRows } from './architectures/transformer.ts';

/** A batch's rows, on shelves of one length each. Their places are numbered right through. */
export type Layout = { rows: number; length: number }[];

export interface Batch {
  input: PackedRows<Int32Array>;
  /** For each stretch of tokens: its first place in the batch and in the result, and its size. */
  moves: [from: number, to: number, count: number][];
}

/** Enough for matrix products at full speed, and few enough to waste little on the last batch. */
const piecesPerBatch = 768;
const shortRow = 64;
/** Some parts of a corpus have more long formulas than others. */
const slack = 1.2;

const sameRun = (a: Span, b: Span | undefined): boolean => a[0] === b?.[0] && a[1] === b[1];
/** Neighbours with the same pieces, as `x` and `y` in the piece `xy`, need one vector between them. */
const distinct = (runs: readonly Span[]): Span[] =>
  runs.filter((run, at) => !sameRun(run, runs[at - 1]));

/** The places that a formula takes in a row: enough for its pieces, and for its vectors. */
const roomFor = (pieces: Pieces): number =>
  Math.max(pieces.ids.length, 'runs' in pieces ? distinct(pieces.runs).length : 0);

/** Attention costs grow with a row's length, so only the few long formulas get long rows. */
export function layoutFor(formulas: readonly Pieces[]): Layout {
  const lengths = formulas.map(roomFor);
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

/** Where the vectors of a formula at `at` go, when tokens with the same run share one. */
function sharedMoves(runs: readonly Span[], at: number, first: number): Batch['moves'] {
  const moves: Batch['moves'] = [];
  let from = at - 1;
  runs.forEach((run, token) => {
    const shared = sameRun(run, runs[token - 1]);
    if (!shared) from++;
    if (shared || token === 0) moves.push([from, first + token, 1]);
    else moves.at(-1)![2]++;
  });
  return moves;
}

/** With `byRuns`, the batches are for the graph that lets tokens share pieces. */
export function packBatches(
  formulas: readonly Pieces[],
  layout: Layout,
  firstPosition: number,
  byRuns: boolean,
): Batch[] {
  const counts = formulas.map(tokenCount);
  const starts = startsOf(counts);
  const capacities = rowLengths(layout);
  const firsts = startsOf(capacities);
  const packed = packRows(formulas.map(roomFor), capacities);
  return inBatches(packed, capacities.length).map((group) => {
    const filled = (value: number): Int32Array => new Int32Array(firsts.at(-1)!).fill(value);
    const input: Batch['input'] = {
      pieces: filled(0),
      positions: filled(0),
      segments: filled(-1),
      slots: filled(-1),
      ...(byRuns && { ends: filled(-1) }),
    };
    const moves: Batch['moves'] = [];
    group.forEach((row, rowIndex) => {
      for (const { item, start } of row) {
        const at = firsts[rowIndex]! + start;
        const formula = formulas[item]!;
        const { ids } = formula;
        input.pieces.set(ids, at);
        input.positions.set(
          ids.map((_, index) => firstPosition + index),
          at,
        );
        input.segments.fill(start, at, at + ids.length);
        if ('owners' in formula && !input.ends) {
          input.slots.set(
            formula.owners.map((owner) => (owner < 0 ? -1 : start + owner)),
            at,
          );
          moves.push([at, starts[item]!, counts[item]!]);
          continue;
        }
        const runs = runsOf(formula);
        distinct(runs).forEach(([first, end], place) => {
          input.slots[at + place] = start + first;
          input.ends![at + place] = start + end;
        });
        moves.push(...sharedMoves(runs, at, starts[item]!));
      }
    });
    return { input, moves };
  });
}
