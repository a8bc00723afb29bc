// Packs statements of any length into batches of one fixed shape, as a traced graph needs.
import type { InputSpec } from '@mathlens/compute';
import { startsOf } from '@mathlens/compute/packing';
import type { Encoded } from './streams.ts';

/** A length bucket: `rows` rows of `length` tokens, in which sequences lie end to end. */
export interface Bucket {
  rows: number;
  length: number;
}

/**
 * The fixed shape of a batch of statements. Attention costs grow with a row's length, so each
 * stream has a bucket of short rows and one of long rows. The LSTM's rows hold whole statements.
 */
export interface BatchLayout {
  streams: Bucket[][];
  lstm: Bucket;
  statements: number;
}

export const tokensIn = (buckets: readonly Bucket[]): number =>
  buckets.reduce((total, { rows, length }) => total + rows * length, 0);

const shortRowLength = 48;
/** Spare room: packing leaves gaps in the rows, and a batch's lengths stray from the average. */
const slack = 1.15;

/** A layout that holds about `count` statements like those in `typical`, and any two of `all`. */
export function layoutFor(
  streamCount: number,
  all: readonly Encoded[],
  typical: readonly Encoded[],
  count: number,
): BatchLayout {
  const length = all.reduce((longest, statement) => Math.max(longest, statement.length), 1);
  const rowsFor = (lengths: number[], rowLength: number): number =>
    Math.ceil((slack * count * startsOf(lengths).at(-1)!) / typical.length / rowLength);
  const segments = typical.flatMap((statement) => statement.segments);
  const streams = Array.from({ length: streamCount }, (_, stream) => {
    const lengths = segments
      .filter((segment) => segment.stream === stream)
      .map(({ ids }) => ids.length);
    const shortLength = Math.min(shortRowLength, length);
    const short = lengths.filter((size) => size <= shortLength);
    const long = lengths.filter((size) => size > shortLength);
    return [
      { rows: Math.max(1, rowsFor(short, shortLength)), length: shortLength },
      { rows: Math.max(2, rowsFor(long, length)), length },
    ];
  });
  const statementLengths = typical.map((statement) => statement.length);
  const lstm = { rows: Math.max(2, rowsFor(statementLengths, length)), length };
  return { streams, lstm, statements: Math.max(2, Math.ceil(1.5 * count)) };
}

export function layoutInputs({
  streams,
  lstm,
  statements,
}: BatchLayout): Record<string, InputSpec> {
  const integers = (size: number): InputSpec => ({ shape: [size], type: 'int32' });
  const perStream = streams.flatMap((buckets, stream) => [
    [`ids${stream}`, integers(tokensIn(buckets))],
    [`segments${stream}`, integers(tokensIn(buckets))],
  ]);
  return {
    ...Object.fromEntries(perStream),
    order: integers(2 * tokensIn([lstm])),
    inverse: integers(2 * tokensIn(streams.flat())),
    carried: { shape: [lstm.length, lstm.rows, 1] },
    ends: integers(2 * statements),
  };
}

/** Where a statement lies in a batch. */
interface Placement {
  statement: Encoded;
  lstmRow: number;
  /** Its first time step in that row. */
  start: number;
  /** Where each segment begins, with all the rows of its stream laid end to end. */
  offsets: number[];
}

export interface BatchBuilder {
  /** Adds all of these statements, or returns false and adds none. */
  add(statements: readonly Encoded[]): boolean;
  /** The statements' vectors come out in the order in which they were added. */
  inputs(): Record<string, Int32Array | Float32Array>;
}

/** Best fit, in the first bucket with room. Returns the offset, and updates each row's `free` tokens. */
function allocate(buckets: readonly Bucket[], free: number[], size: number): number | undefined {
  let [row, first] = [0, 0];
  for (const { rows, length } of buckets) {
    let best = -1;
    for (let at = row; at < row + rows; at++)
      if (free[at]! >= size && (best < 0 || free[at]! < free[best]!)) best = at;
    if (best >= 0) {
      free[best]! -= size;
      return first + (best - row + 1) * length - free[best]! - size;
    }
    [row, first] = [row + rows, first + rows * length];
  }
}

function inputsOf(
  { streams, lstm, statements }: BatchLayout,
  placements: readonly Placement[],
): ReturnType<BatchBuilder['inputs']> {
  const sizes = streams.map(tokensIn);
  const firsts = startsOf(sizes);
  const ids = sizes.map((size) => new Int32Array(size));
  const segments = sizes.map((size) => new Int32Array(size).fill(-1));
  // The LSTM's steps are [time, direction, row]. `order` gives each step its token, and `inverse`
  // each token its two steps. `carried` is 1 within a statement, and `ends` has its last steps.
  const order = new Int32Array(2 * tokensIn([lstm]));
  const inverse = new Int32Array(2 * firsts.at(-1)!).fill(order.length);
  const carried = new Float32Array(tokensIn([lstm]));
  const ends = new Int32Array(2 * statements);
  placements.forEach(({ statement, lstmRow, start, offsets }, batchIndex) => {
    const last = start + statement.length - 1;
    const stepAt = (time: number, direction: number): number =>
      (2 * time + direction) * lstm.rows + lstmRow;
    for (let time = start + 1; time <= last; time++) carried[time * lstm.rows + lstmRow] = 1;
    ends.set([stepAt(last, 0), stepAt(last, 1)], 2 * batchIndex);
    statement.segments.forEach((segment, index) => {
      const offset = offsets[index]!;
      ids[segment.stream]!.set(segment.ids, offset);
      segments[segment.stream]!.fill(offset, offset, offset + segment.ids.length);
      segment.positions.forEach((position, at) => {
        const token = 2 * (firsts[segment.stream]! + offset + at);
        const [forward, backward] = [stepAt(start + position, 0), stepAt(last - position, 1)];
        order[forward] = token;
        order[backward] = token + 1;
        inverse[token] = forward;
        inverse[token + 1] = backward;
      });
    });
  });
  const perStream = sizes.flatMap((_, stream) => [
    [`ids${stream}`, ids[stream]],
    [`segments${stream}`, segments[stream]],
  ]);
  return { ...Object.fromEntries(perStream), order, inverse, carried, ends };
}

/** An empty batch. */
export function batchBuilder(layout: BatchLayout): BatchBuilder {
  const groups = [...layout.streams, [layout.lstm]];
  let free = groups.map((buckets) =>
    buckets.flatMap(({ rows, length }) => new Array<number>(rows).fill(length)),
  );
  const placements: Placement[] = [];
  return {
    add(statements) {
      if (statements.length === 0) return true;
      if (placements.length + statements.length > layout.statements) return false;
      const left = free.map((rows) => [...rows]);
      const added: Placement[] = [];
      for (const statement of statements) {
        const at = allocate([layout.lstm], left.at(-1)!, statement.length);
        const offsets = statement.segments.map(({ stream, ids }) =>
          allocate(groups[stream]!, left[stream]!, ids.length),
        );
        if (at === undefined || offsets.includes(undefined)) return false;
        const { length } = layout.lstm;
        added.push({
          statement,
          lstmRow: Math.floor(at / length),
          start: at % length,
          offsets: offsets as number[],
        });
      }
      free = left;
      placements.push(...added);
      return true;
    },
    inputs: () => inputsOf(layout, placements),
  };
}

/** How many items that do not fit are passed over before a batch is closed. */
const lookahead = 12;

/** Packs items into batches, nearly in order. A statement that several items need is encoded once. */
export function* packBatches<T>(
  layout: BatchLayout,
  encoded: readonly Encoded[],
  items: readonly T[],
  { needs, most }: { needs: (item: T) => number[]; most: number },
): Generator<{ batch: BatchBuilder; items: T[]; batchIndexOf: Map<number, number> }> {
  const waiting = items.toReversed();
  while (waiting.length > 0) {
    const [batch, batchIndexOf] = [batchBuilder(layout), new Map<number, number>()];
    const [taken, passed]: [T[], T[]] = [[], []];
    while (waiting.length > 0 && passed.length < lookahead && taken.length < most) {
      const item = waiting.pop()!;
      const missing = [...new Set(needs(item))].filter((statement) => !batchIndexOf.has(statement));
      if (batch.add(missing.map((statement) => encoded[statement]!))) {
        for (const statement of missing) batchIndexOf.set(statement, batchIndexOf.size);
        taken.push(item);
      } else passed.push(item);
    }
    if (taken.length === 0) throw new RangeError('A statement does not fit an empty batch.');
    waiting.push(...passed.reverse());
    yield { batch, items: taken, batchIndexOf };
  }
}
