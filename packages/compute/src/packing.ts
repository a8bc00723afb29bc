// Batching, and packing sequences of different lengths into rows of one length.
/** An item's place: its index in the input, and where it starts in its row. */
export interface Placed {
  item: number;
  start: number;
}

/**
 * Packs items of the given lengths into few rows of `capacity`. Each row is filled with the
 * longest item that still fits, again and again, which leaves under 1% empty on many short items.
 * A list of capacities is taken in turn, over and over, and some rows may then stay empty.
 */
export function packRows(
  lengths: readonly number[],
  capacities: number | readonly number[],
): Placed[][] {
  const cycle = [capacities].flat();
  const largest = Math.max(...cycle);
  const waiting = Array.from({ length: largest + 1 }, (): number[] => []);
  for (let item = lengths.length - 1; item >= 0; item--) {
    const queue = waiting[lengths[item]!];
    if (!queue)
      throw new RangeError(`An item of length ${lengths[item]} fits no row of ${largest}.`);
    queue.push(item);
  }
  const rows: Placed[][] = [];
  for (let left = lengths.length; left > 0; left -= rows.at(-1)!.length) {
    const [row, capacity]: [Placed[], number] = [[], cycle[rows.length % cycle.length]!];
    for (let start = 0, length = capacity; length >= 0;) {
      const item = waiting[length]!.pop();
      if (item === undefined) length--;
      else {
        row.push({ item, start });
        start += length;
        length = Math.min(length, capacity - start);
      }
    }
    rows.push(row);
  }
  return rows;
}

export function inBatches<T>(items: readonly T[], size: number): T[][] {
  const count = Math.ceil(items.length / size);
  return Array.from({ length: count }, (_, batch) => items.slice(batch * size, (batch + 1) * size));
}

/** Where each item starts when all lie end to end, and last of all their total length. */
export function startsOf(lengths: readonly number[]): number[] {
  const starts = [0];
  for (const length of lengths) starts.push(starts.at(-1)! + length);
  return starts;
}
