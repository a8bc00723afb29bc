// Arrays with a number for each statement. A query needs a hundred of them, and most hold few
// numbers but 0, so they are recycled, and those that are sparse say where their numbers stand.

const pool: ArrayBuffer[] = [];
/** How many of the pool's buffers are in use, or −1 outside `recycling`. */
let lent = -1;

const lastingSupports = new WeakMap<Float32Array, readonly number[]>();
/** Those noted within `recycling`. So many weak keys would slow the garbage collector. */
const lentSupports = new Map<Float32Array, readonly number[]>();

function buffer(length: number): ArrayBuffer {
  if (lent < 0) return new ArrayBuffer(4 * length);
  if ((pool[lent]?.byteLength ?? -1) < 4 * length) pool[lent] = new ArrayBuffer(4 * length);
  return pool[lent++]!;
}

/** An array that lasts only as long as the query. */
export const zeros = (length: number): Float32Array =>
  new Float32Array(buffer(length), 0, length).fill(0);

/** The same, for whole numbers. */
export const intZeros = (length: number): Int32Array =>
  new Int32Array(buffer(length), 0, length).fill(0);

/** Runs `work`, and takes back every array of `zeros` that it used. Its result must hold none. */
export function recycling<T>(work: () => T): T {
  if (lent >= 0) return work();
  lent = 0;
  try {
    return work();
  } finally {
    lent = -1;
    lentSupports.clear();
  }
}

/** Notes that `values` is 0 but at these distinct positions. It must not change afterwards. */
export function sparse(values: Float32Array, support: readonly number[]): Float32Array {
  (lent < 0 ? lastingSupports : lentSupports).set(values, support);
  return values;
}

/** The positions outside which `values` is 0, in any order, if they are known. */
export const supportOf = (values: Float32Array): readonly number[] | undefined =>
  lentSupports.get(values) ?? lastingSupports.get(values);

/** A sparse array of `length` numbers, with `valueAt` at these distinct positions. */
export function scattered(
  length: number,
  positions: readonly number[],
  valueAt: (position: number, index: number) => number,
): Float32Array {
  const values = zeros(length);
  for (let i = 0; i < positions.length; i++) values[positions[i]!] = valueAt(positions[i]!, i);
  return sparse(values, positions);
}
