// Packs one batch of formulas into rows, for prediction and for the reference solver.
import { packRows } from '@mathlens/compute/packing';

/** A formula's tree, with its tokens' vectors in one layer. */
export interface Example {
  heads: readonly number[];
  /** [tokens, width]. A `Uint16Array` holds the bits of `float16` numbers. */
  vectors: Float32Array | Uint16Array;
}

/** With the n × n targets of its objective, such as the distances in its tree. */
export type Labelled = Example & { gold: Uint16Array | Int8Array };

/** Formulas lie end to end in `rows` rows of `length` tokens. */
export interface Grid {
  rows: number;
  length: number;
}

/** Where a formula lies in a grid: its first token, and the corner of its block of pairs. */
export interface Place {
  item: number;
  token: number;
  corner: number;
}

/** The shortest row that holds the longest formula, in steps of 32 tokens. */
export function rowLength(lengths: readonly number[]): number {
  return 32 * Math.ceil(lengths.reduce((a, b) => Math.max(a, b)) / 32);
}

export function arrange(examples: readonly Example[]): { grid: Grid; places: Place[] } {
  const lengths = examples.map(({ heads }) => heads.length);
  const length = rowLength(lengths);
  const rows = packRows(lengths, length);
  const places = rows.flatMap((row, index) =>
    row.map(({ item, start }) => {
      const token = index * length + start;
      return { item, token, corner: token * length + start };
    }),
  );
  return { grid: { rows: rows.length, length }, places };
}

export function packVectors(
  examples: readonly Example[],
  { grid, places }: { grid: Grid; places: Place[] },
  width: number,
): Example['vectors'] {
  const array = examples[0]!.vectors instanceof Uint16Array ? Uint16Array : Float32Array;
  const packed = new array(grid.rows * grid.length * width);
  for (const { item, token } of places) packed.set(examples[item]!.vectors, token * width);
  return packed;
}

/** The gold distances in a grid, and weights that make their summed errors the batch's loss. */
export function packTargets(
  distances: readonly Labelled['gold'][],
  { grid: { rows, length }, places }: { grid: Grid; places: Place[] },
  power: number,
): { gold: Float32Array; shares: Float32Array } {
  const gold = new Float32Array(rows * length * length);
  const shares = new Float32Array(gold.length);
  for (const { item, corner } of places) {
    const matrix = distances[item]!;
    const size = Math.sqrt(matrix.length);
    for (let i = 0, at = corner; i < size; i++, at += length) {
      gold.set(matrix.subarray(i * size, (i + 1) * size), at);
      shares.fill(1 / (size ** power * places.length), at, at + size);
    }
  }
  return { gold, shares };
}

/** One formula's block of a grid's pairs. */
export function blockOf(
  pairs: Float32Array,
  corner: number,
  size: number,
  length: number,
): Float32Array {
  const block = new Float32Array(size * size);
  for (let i = 0, at = corner; i < size; i++, at += length)
    block.set(pairs.subarray(at, at + size), i * size);
  return block;
}
