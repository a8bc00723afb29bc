// Packs formulas into batches of one fixed shape, which a traced graph needs.
import { inBatches, packRows, startsOf, type Placed } from '@mathlens/compute/packing';
import type { SharedPrefixes } from '../architectures/piece-batch.ts';
import { runsOf, tokenCount, type Pieces } from '../tokenizer/alignment.ts';
import type { Span } from '../formula.ts';

/** Rows of one length. */
export interface LengthBucket {
  rows: number;
  length: number;
}

/** The shape of every batch. Its places are numbered through all rows of all buckets, in order. */
export type BatchLayout = LengthBucket[];

/** The graph's inputs, each [places]. A row holds several formulas end to end. */
export interface PackedRows<T> {
  pieces: T;
  /** Each formula counts its own positions. */
  positions: T;
  /** Pieces see each other only where this number is the same. */
  segments: T;
  /** For each piece, the place in its row where its token's vector goes, or −1. */
  slots: T;
  /**
   * Only where tokens may share pieces. The vector at a place is then the mean of the pieces of its
   * row from `slots` at that place up to `ends` at that place.
   */
  ends?: T;
}

export interface Batch {
  input: PackedRows<Int32Array> & Partial<SharedPrefixes<Int32Array>>;
  /** Which vectors to copy from the batch's output: from which place, to which token, how many. */
  copies: [from: number, to: number, count: number][];
  /** Whether it has the `longLayout` of a `BatchPlan`. */
  long?: boolean;
}

/** Enough for matrix products at full speed, and few enough to waste little on the last batch. */
export const piecesPerBatch = 768;
export const shortRow = 64;
/** Spare room in the long rows, since some parts of a corpus have more long formulas than others. */
const slack = 1.2;

const sameRun = (a: Span, b: Span | undefined): boolean => a[0] === b?.[0] && a[1] === b[1];
/** Neighbours with the same pieces, as `x` and `y` in the piece `xy`, need one vector between them. */
const distinct = (runs: readonly Span[]): Span[] =>
  runs.filter((run, at) => !sameRun(run, runs[at - 1]));

/** The places that a formula takes in a row: enough for its pieces, and for its vectors. */
export const placesFor = (pieces: Pieces): number =>
  Math.max(pieces.ids.length, 'runs' in pieces ? distinct(pieces.runs).length : 0);

/** Attention costs grow with a row's length, so only the few long formulas get long rows. */
export function layoutFor(formulas: readonly Pieces[], places = piecesPerBatch): BatchLayout {
  const lengths = formulas.map(placesFor);
  const long = lengths.filter((length) => length > shortRow);
  if (long.length === 0) return [{ rows: Math.floor(places / shortRow), length: shortRow }];
  const length = 32 * Math.ceil(long.reduce((a, b) => Math.max(a, b)) / 32);
  const share = Math.min(1, (slack * startsOf(long).at(-1)!) / startsOf(lengths).at(-1)!);
  const rows = Math.ceil((share * places) / length);
  const short = Math.floor((places - rows * length) / shortRow);
  return [{ rows, length }, ...(short > 0 ? [{ rows: short, length: shortRow }] : [])];
}

export const rowLengths = (layout: BatchLayout): number[] =>
  layout.flatMap(({ rows, length }) => new Array<number>(rows).fill(length));

/** The copies for a formula that begins at the place `at` and the token `first`. */
function copiesOfRuns(runs: readonly Span[], at: number, first: number): Batch['copies'] {
  const copies: Batch['copies'] = [];
  let from = at - 1;
  runs.forEach((run, token) => {
    const shared = sameRun(run, runs[token - 1]);
    if (!shared) from++;
    if (shared || token === 0) copies.push([from, first + token, 1]);
    else copies.at(-1)![2]++;
  });
  return copies;
}

/** Makes a batch of some of the formulas, given their places in each of the layout's rows. */
export function batchMaker(
  formulas: readonly Pieces[],
  layout: BatchLayout,
  firstPosition: number,
  sharedPieces: boolean,
): (rows: readonly Placed[][]) => Batch {
  const counts = formulas.map(tokenCount);
  const starts = startsOf(counts);
  const firsts = startsOf(rowLengths(layout));
  return (rows) => {
    const filled = (value: number): Int32Array => new Int32Array(firsts.at(-1)!).fill(value);
    const input: Batch['input'] = {
      pieces: filled(0),
      positions: filled(0),
      segments: filled(-1),
      slots: filled(-1),
      ...(sharedPieces && { ends: filled(-1) }),
    };
    const copies: Batch['copies'] = [];
    rows.forEach((row, rowIndex) => {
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
          copies.push([at, starts[item]!, counts[item]!]);
          continue;
        }
        const runs = runsOf(formula);
        distinct(runs).forEach(([first, end], place) => {
          input.slots[at + place] = start + first;
          input.ends![at + place] = start + end;
        });
        copies.push(...copiesOfRuns(runs, at, starts[item]!));
      }
    });
    return { input, copies };
  };
}

/** With `sharedPieces` the batches have `ends`, as written formulas need. */
export function packBatches(
  formulas: readonly Pieces[],
  layout: BatchLayout,
  firstPosition: number,
  sharedPieces: boolean,
): Batch[] {
  const capacities = rowLengths(layout);
  const packed = packRows(formulas.map(placesFor), capacities);
  const batchOf = batchMaker(formulas, layout, firstPosition, sharedPieces);
  return inBatches(packed, capacities.length).map(batchOf);
}
