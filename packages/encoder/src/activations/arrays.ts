// A safetensors file and an .npz archive look the same from here: named arrays, read a range at a time.
import { asFloats, openTensors } from '@mathlens/core/safetensors';
import type { Vectors } from '../encoder.ts';

export type ByteRange = readonly [start: number, end: number];

export interface StoredArray {
  /** As safetensors names it, or else as the file does. */
  dtype: string;
  shape: number[];
  /** The bytes of each range. The ranges ascend, and do not overlap. */
  read(ranges: readonly ByteRange[]): AsyncIterable<ArrayBuffer>;
}

export interface ArrayFile {
  metadata: Record<string, string>;
  arrays: Map<string, StoredArray>;
  /** The names of the arrays that were not wanted. */
  others: string[];
}

/** The size in bytes of each type that can be read. */
export const floatBytes: Record<string, number | undefined> = { F16: 2, BF16: 2, F32: 4, F64: 8 };

/** The bits of `float16` numbers as they are, and any other type as `float32`. */
export function vectorsOf(bytes: ArrayBuffer, dtype: string): Vectors {
  if (dtype === 'F16') return new Uint16Array(bytes);
  return asFloats(bytes, dtype) ?? new Float32Array(new Float64Array(bytes));
}

export async function openSafetensors(
  path: string,
  isWanted: (name: string) => boolean,
): Promise<ArrayFile> {
  const { metadata, tensors, bytes } = await openTensors(path);
  const file: ArrayFile = { metadata, arrays: new Map(), others: [] };
  for (const [name, { dtype, shape }] of tensors) {
    async function* read(ranges: readonly ByteRange[]): AsyncIterable<ArrayBuffer> {
      for (const range of ranges) yield await bytes(name, range);
    }
    if (isWanted(name)) file.arrays.set(name, { dtype, shape, read });
    else file.others.push(name);
  }
  return file;
}
