// Seeded weights for a model that was never trained.
import { createCipheriv } from 'node:crypto';
import { sha256 } from '@mathlens/core/files';
import { normalValues, seededRandom } from '@mathlens/core/random';
import type { EncoderConfig } from '../architectures/config.ts';
import type { Initializer, Parameter } from '../architectures/family.ts';
import { parametersOf } from '../architectures/lookup.ts';
import { stacked, type Weights, type WeightSelection } from './weights.ts';

/** 65,536 normal numbers, mirrored and scaled to have exactly this deviation and a mean of 0. */
function normalTable(deviation: number): Float32Array {
  const half = normalValues(1 << 15, 1, seededRandom('normal table'));
  const scale = deviation / Math.sqrt(half.reduce((sum, x) => sum + x * x, 0) / half.length);
  return Float32Array.from(
    { length: 1 << 16 },
    (_, at) => half[at >> 1]! * (at & 1 ? scale : -scale),
  );
}

/** 65,536 numbers from a normal distribution that is cut off so many deviations from its mean of 0. */
function truncatedTable(deviation: number, cutoff: number): Float32Array {
  const random = seededRandom('truncated normal table');
  const table = new Float32Array(1 << 16);
  for (let done = 0; done < table.length;) {
    // Rejection sampling. No normal number in a table of this size lies beyond 6.
    const x = random() * Math.min(cutoff, 6);
    if (random() > Math.exp((-x * x) / 2)) continue;
    table[done++] = x * deviation;
    table[done++] = -x * deviation;
  }
  return table;
}

/** A cipher's block of 16 bytes picks this many numbers. */
const numbersPerBlock = 8;

/**
 * A cipher's stream picks from the table, many times faster than drawing each number anew. It is in
 * counter mode, so it can begin at the number `first` without drawing those before it.
 */
function drawn(
  table: Float32Array,
  [first, count]: [number, number],
  ...keys: (string | number)[]
): Float32Array {
  const key = Buffer.from(sha256(JSON.stringify(keys)), 'hex');
  const counter = Buffer.alloc(16);
  counter.writeBigUInt64BE(BigInt(Math.floor(first / numbersPerBlock)), 8);
  const stream = createCipheriv('aes-256-ctr', key, counter);
  stream.update(Buffer.alloc(2 * (first % numbersPerBlock)));
  const zeros = Buffer.alloc(Math.min(1 << 16, 2 * count));
  const values = new Float32Array(count);
  for (let done = 0; done < count;) {
    const bytes = stream.update(zeros);
    for (let at = 0; at < bytes.length && done < count; at += 2)
      values[done++] = table[bytes[at]! | (bytes[at + 1]! << 8)]!;
  }
  return values;
}

/** Draws `count` normal numbers with a mean of 0 for a parameter, from its element `first` on. */
type DrawNormal = (
  name: string,
  count: number,
  normal: Extract<Initializer, { kind: 'normal' }>,
  first?: number,
) => Float32Array;

/** Which rows are wanted: at most `maxRows` of each matrix, or the `pieces` of a vocabulary's table. */
type Rows = { maxRows?: number } & Pick<WeightSelection, 'pieces'>;

/** What each parameter's initializer gives. */
export function initialWeights(
  parameters: readonly Parameter[],
  draw: DrawNormal,
  { maxRows = Infinity, pieces }: Rows = {},
): Weights {
  function valuesOf({ name, shape, initializer, rowPerPiece }: Parameter): Float32Array {
    const [height = 1, ...rest] = shape;
    const rows = rest.length ? Math.min(maxRows, height) : height;
    const width = rest.reduce((a, b) => a * b, 1);
    if (initializer.kind === 'computed') return initializer.values(rows);
    if (initializer.kind === 'constant')
      return new Float32Array(rows * width).fill(initializer.value);
    const { zeroRow } = initializer;
    if (pieces && rowPerPiece) {
      const rowOf = (id: number): Float32Array =>
        id === zeroRow ? new Float32Array(width) : draw(name, width, initializer, id * width);
      return stacked(pieces.map(rowOf));
    }
    const values = draw(name, rows * width, initializer);
    return zeroRow === undefined ? values : values.fill(0, zeroRow * width, (zeroRow + 1) * width);
  }
  return new Map(parameters.map((parameter) => [parameter.name, valuesOf(parameter)]));
}

/** The weights of a model's untrained twin. Each parameter is drawn apart from the others. */
export function randomWeights(
  config: EncoderConfig,
  seed: number,
  { from, to, ...rows }: WeightSelection & Rows = {},
): Weights {
  const tables = new Map<string, Float32Array>();
  const draw: DrawNormal = (name, count, { deviation, cutoff }, first = 0) => {
    const key = `${deviation} ${cutoff}`;
    if (!tables.has(key))
      tables.set(key, cutoff ? truncatedTable(deviation, cutoff) : normalTable(deviation));
    return drawn(tables.get(key)!, [first, count], seed, name);
  };
  return initialWeights(parametersOf(config, { from, to }), draw, rows);
}

/** A twin's revision. It hashes each matrix's first rows, to follow changes in how they are drawn. */
export function randomRevision(config: EncoderConfig, seed: number): string {
  const sample = [...randomWeights(config, seed, { maxRows: 4 }).values()];
  const hashes = sample.map((values) => sha256(new Uint8Array(values.buffer)));
  return sha256(JSON.stringify([config, seed, hashes]));
}
