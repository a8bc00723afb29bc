import type { InputSpec } from '@mathlens/compute';
import { startsOf } from '@mathlens/compute/packing';
import type { Encoded } from './streams.ts';

/** `rows` rows of `length` places, in which runs of tokens lie end to end. */
export interface Shelf {
  rows: number;
  length: number;
}

/**
 * The fixed shape of a batch of statements. Attention costs grow with a row's length, so each
 * stream has a shelf of short rows and one of long rows. The LSTM reads lanes of whole statements.
 */
export interface Frame {
  streams: Shelf[][];
  lanes: Shelf;
  statements: number;
}

export const placesOn = (shelves: readonly Shelf[]): number =>
  shelves.reduce((total, { rows, length }) => total + rows * length, 0);

const shortRow = 48;
/** Rows do not fill to the last place, and no batch has quite the mean mixture. */
const slack = 1.15;

/** A frame that holds about `count` statements like those in `typical`, and any two of `all`. */
export function frameFor(
  streamCount: number,
  all: readonly Encoded[],
  typical: readonly Encoded[],
  count: number,
): Frame {
  const length = all.reduce((longest, statement) => Math.max(longest, statement.length), 1);
  const rowsFor = (lengths: number[], rowLength: number): number =>
    Math.ceil((slack * count * startsOf(lengths).at(-1)!) / typical.length / rowLength);
  const segments = typical.flatMap((statement) => statement.segments);
  const streams = Array.from({ length: streamCount }, (_, stream) => {
    const lengths = segments
      .filter((segment) => segment.stream === stream)
      .map(({ ids }) => ids.length);
    const short = Math.min(shortRow, length);
    return [
      {
        rows: Math.max(
          1,
          rowsFor(
            lengths.filter((size) => size <= short),
            short,
          ),
        ),
        length: short,
      },
      {
        rows: Math.max(
          2,
          rowsFor(
            lengths.filter((size) => size > short),
            length,
          ),
        ),
        length,
      },
    ];
  });
  const lanes = {
    rows: Math.max(
      2,
      rowsFor(
        typical.map((statement) => statement.length),
        length,
      ),
    ),
    length,
  };
  return { streams, lanes, statements: Math.max(2, Math.ceil(1.5 * count)) };
}

export function frameInputs({ streams, lanes, statements }: Frame): Record<string, InputSpec> {
  const whole = (size: number): InputSpec => ({ shape: [size], type: 'int32' });
  const perStream = streams.flatMap((shelves, stream) => [
    [`ids${stream}`, whole(placesOn(shelves))],
    [`segments${stream}`, whole(placesOn(shelves))],
  ]);
  return {
    ...Object.fromEntries(perStream),
    order: whole(2 * placesOn([lanes])),
    inverse: whole(2 * placesOn(streams.flat())),
    carried: { shape: [lanes.length, lanes.rows, 1] },
    ends: whole(2 * statements),
  };
}

interface Seat {
  statement: Encoded;
  lane: number;
  start: number;
  /** Where each segment begins among its stream's places. */
  places: number[];
}

export interface Filling {
  /** Adds all of these statements or none, and says which. */
  add(statements: readonly Encoded[]): boolean;
  /** The statements' vectors come out in the order in which they were added. */
  inputs(): Record<string, Int32Array | Float32Array>;
}

/** Takes room in the fullest row that has it, and returns the place. `free` is updated. */
function take(shelves: readonly Shelf[], free: number[], size: number): number | undefined {
  let [row, first] = [0, 0];
  for (const { rows, length } of shelves) {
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
  { streams, lanes, statements }: Frame,
  seats: readonly Seat[],
): ReturnType<Filling['inputs']> {
  const sizes = streams.map(placesOn);
  const firsts = startsOf(sizes);
  const ids = sizes.map((size) => new Int32Array(size));
  const segments = sizes.map((size) => new Int32Array(size).fill(-1));
  // The LSTM's steps are [time, direction, lane]. Each names its token, and each token its two steps.
  const order = new Int32Array(2 * placesOn([lanes]));
  const inverse = new Int32Array(2 * firsts.at(-1)!).fill(order.length);
  const carried = new Float32Array(placesOn([lanes]));
  const ends = new Int32Array(2 * statements);
  seats.forEach(({ statement, lane, start, places }, seat) => {
    const last = start + statement.length - 1;
    const stepAt = (time: number, direction: number): number =>
      (2 * time + direction) * lanes.rows + lane;
    for (let time = start + 1; time <= last; time++) carried[time * lanes.rows + lane] = 1;
    ends.set([stepAt(last, 0), stepAt(last, 1)], 2 * seat);
    statement.segments.forEach((segment, index) => {
      const place = places[index]!;
      ids[segment.stream]!.set(segment.ids, place);
      segments[segment.stream]!.fill(place, place, place + segment.ids.length);
      segment.positions.forEach((position, offset) => {
        const token = 2 * (firsts[segment.stream]! + place + offset);
        order[(inverse[token] = stepAt(start + position, 0))] = token;
        order[(inverse[token + 1] = stepAt(last - position, 1))] = token + 1;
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
export function filling(frame: Frame): Filling {
  const groups = [...frame.streams, [frame.lanes]];
  let free = groups.map((shelves) =>
    shelves.flatMap(({ rows, length }) => new Array<number>(rows).fill(length)),
  );
  const seats: Seat[] = [];
  return {
    add(statements) {
      if (statements.length === 0) return true;
      if (seats.length + statements.length > frame.statements) return false;
      const left = free.map((rows) => [...rows]);
      const added: Seat[] = [];
      for (const statement of statements) {
        const at = take([frame.lanes], left.at(-1)!, statement.length);
        const places = statement.segments.map(({ stream, ids }) =>
          take(groups[stream]!, left[stream]!, ids.length),
        );
        if (at === undefined || places.includes(undefined)) return false;
        const { length } = frame.lanes;
        added.push({
          statement,
          lane: Math.floor(at / length),
          start: at % length,
          places: places as number[],
        });
      }
      free = left;
      seats.push(...added);
      return true;
    },
    inputs: () => inputsOf(frame, seats),
  };
}

/** How many items that do not fit are passed over before a batch is closed. */
const lookahead = 12;

/** Deals items into batches, nearly in order. A statement that several items need is encoded once. */
export function* fillFrames<T>(
  frame: Frame,
  encoded: readonly Encoded[],
  items: readonly T[],
  { needs, most }: { needs: (item: T) => number[]; most: number },
): Generator<{ batch: Filling; items: T[]; seatOf: Map<number, number> }> {
  const waiting = items.toReversed();
  while (waiting.length > 0) {
    const [batch, seatOf] = [filling(frame), new Map<number, number>()];
    const [taken, passed]: [T[], T[]] = [[], []];
    while (waiting.length > 0 && passed.length < lookahead && taken.length < most) {
      const item = waiting.pop()!;
      const missing = [...new Set(needs(item))].filter((statement) => !seatOf.has(statement));
      if (batch.add(missing.map((statement) => encoded[statement]!))) {
        for (const statement of missing) seatOf.set(statement, seatOf.size);
        taken.push(item);
      } else passed.push(item);
    }
    if (taken.length === 0) throw new RangeError('A statement does not fit an empty batch.');
    waiting.push(...passed.reverse());
    yield { batch, items: taken, seatOf };
  }
}
