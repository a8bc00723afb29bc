// Seeded weights for a model that was never trained.
import { createCipheriv } from 'node:crypto';
import { sha256 } from '@mathlens/core/files';
import { normalValues, seededRandom } from '@mathlens/core/random';
import type { EncoderConfig } from '../architectures/config.ts';
import type { Parameter } from '../architectures/family.ts';
import { parametersOf } from '../architectures/lookup.ts';
import type { Weights } from './weights.ts';

/** 65,536 normal numbers, mirrored and scaled to have exactly this deviation and a mean of 0. */
function normalTable(deviation: number): Float32Array {
  const half = normalValues(1 << 15, 1, seededRandom('normal table'));
  const scale = deviation / Math.sqrt(half.reduce((sum, x) => sum + x * x, 0) / half.length);
  return Float32Array.from(
    { length: 1 << 16 },
    (_, at) => half[at >> 1]! * (at & 1 ? scale : -scale),
  );
}

/** A cipher's stream picks from the table, many times faster than drawing each number anew. */
function drawn(table: Float32Array, count: number, ...keys: (string | number)[]): Float32Array {
  const key = Buffer.from(sha256(JSON.stringify(keys)), 'hex');
  const stream = createCipheriv('aes-256-ctr', key, Buffer.alloc(16));
  const zeros = Buffer.alloc(1 << 16);
  const values = new Float32Array(count);
  for (let done = 0; done < count;) {
    const bytes = stream.update(zeros);
    for (let at = 0; at < bytes.length && done < count; at += 2)
      values[done++] = table[bytes[at]! | (bytes[at + 1]! << 8)]!;
  }
  return values;
}

/** Draws `count` normal numbers with a mean of 0 for the parameter of this name. */
type DrawNormal = (name: string, count: number, deviation: number) => Float32Array;

/** What each parameter's initializer gives, with at most `maxRows` of each matrix. */
export function initialWeights(
  parameters: readonly Parameter[],
  draw: DrawNormal,
  maxRows = Infinity,
): Weights {
  function valuesOf({ name, shape: [height = 1, ...rest], initializer }: Parameter): Float32Array {
    const rows = rest.length ? Math.min(maxRows, height) : height;
    const width = rest.reduce((a, b) => a * b, 1);
    if (initializer.kind === 'computed') return initializer.values(rows);
    if (initializer.kind === 'constant')
      return new Float32Array(rows * width).fill(initializer.value);
    const { deviation, zeroRow } = initializer;
    const values = draw(name, rows * width, deviation);
    return zeroRow === undefined ? values : values.fill(0, zeroRow * width, (zeroRow + 1) * width);
  }
  return new Map(parameters.map((parameter) => [parameter.name, valuesOf(parameter)]));
}

/** The weights of a model's untrained twin. Each parameter is drawn apart from the others. */
export function randomWeights(config: EncoderConfig, seed: number, maxRows = Infinity): Weights {
  const tables = new Map<number, Float32Array>();
  const draw: DrawNormal = (name, count, deviation) => {
    if (!tables.has(deviation)) tables.set(deviation, normalTable(deviation));
    return drawn(tables.get(deviation)!, count, seed, name);
  };
  return initialWeights(parametersOf(config), draw, maxRows);
}

/** A twin's revision. It hashes each matrix's first rows, to follow changes in how they are drawn. */
export function randomRevision(config: EncoderConfig, seed: number): string {
  const sample = [...randomWeights(config, seed, 4).values()];
  const hashes = sample.map((values) => sha256(new Uint8Array(values.buffer)));
  return sha256(JSON.stringify([config, seed, hashes]));
}
