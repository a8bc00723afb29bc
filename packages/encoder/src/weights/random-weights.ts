import { createCipheriv } from 'node:crypto';
import { sha256 } from '@mathlens/core/files';
import { normalValues, seededRandom } from '@mathlens/core/random';
import type { EncoderConfig } from '../architectures/config.ts';
import { sinusoids, weightShapes, type Weights } from './weights.ts';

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

/** The values from which `transformers` starts to train, with at most `rows` of each matrix. */
export function randomWeights(config: EncoderConfig, seed: number, rows = Infinity): Weights {
  const table = normalTable(config.initialDeviation ?? 0.02);
  // The row of the padding piece starts at zero, and so does that of RoBERTa's position for it.
  const zeroRows: Record<string, number | undefined> = {
    'embeddings.word_embeddings.weight': config.padding,
    'embeddings.position_embeddings.weight': config.firstPosition ? config.padding : undefined,
  };
  function initial(name: string, [height, width]: number[]): Float32Array {
    if (!width) return new Float32Array(height!).fill(name.endsWith('LayerNorm.weight') ? 1 : 0);
    const count = Math.min(rows, height!);
    if (config.sinusoidal && name.includes('position')) return sinusoids(count, width);
    const [values, zero] = [drawn(table, count * width, seed, name), zeroRows[name]];
    return zero === undefined ? values : values.fill(0, zero * width, (zero + 1) * width);
  }
  return new Map([...weightShapes(config)].map(([name, shape]) => [name, initial(name, shape)]));
}

/** The first rows stand for all, so this also changes when the way of drawing them does. */
export function randomRevision(config: EncoderConfig, seed: number): string {
  const sample = [...randomWeights(config, seed, 4).values()];
  const hashes = sample.map((values) => sha256(new Uint8Array(values.buffer)));
  return sha256(JSON.stringify([config, seed, hashes]));
}
