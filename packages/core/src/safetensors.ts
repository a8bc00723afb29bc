import { open, type FileHandle } from 'node:fs/promises';
import { z } from 'zod';
import { InputError } from './errors.ts';
import { fillAtomically } from './files.ts';

const elementBytes = { F32: 4, F16: 2, BF16: 2, I32: 4 };
const elementCount = (shape: readonly number[]): number =>
  shape.reduce((count, size) => count * size, 1);

export type StoredType = keyof typeof elementBytes;

export interface TensorLayout {
  dtype: StoredType;
  shape: number[];
}

const size = z.number().int().nonnegative();
const entrySchema = z.object({
  dtype: z.string(),
  shape: z.array(size),
  data_offsets: z.tuple([size, size]),
});

export interface TensorFile {
  metadata: Record<string, string>;
  tensors: Map<string, { dtype: string; shape: number[] }>;
  /** The tensor's bytes as they are stored, or a range of them, in a buffer of their own. */
  bytes(name: string, range?: readonly [start: number, end: number]): Promise<ArrayBuffer>;
  /** A tensor of any of the floating types, as `float32`. */
  floats(name: string): Promise<Float32Array>;
  /** One row of such a tensor, read without the others. */
  row(name: string, index: number): Promise<Float32Array>;
}

/** One read or write moves less than 2 GiB. */
const largestTransfer = 2 ** 30;

export async function readRange(path: string, start: number, length: number): Promise<ArrayBuffer> {
  const buffer = new ArrayBuffer(length);
  const file = await open(path);
  try {
    for (let done = 0; done < length;) {
      const part = new Uint8Array(buffer, done, Math.min(largestTransfer, length - done));
      const { bytesRead } = await file.read(part, 0, part.length, start + done);
      if (bytesRead === 0) throw new InputError(`${path} ends too early. It is damaged.`);
      done += bytesRead;
    }
  } finally {
    await file.close();
  }
  return buffer;
}

let halfValues: Float32Array | undefined;

/**
 * Turns the bits of `float16` numbers into `float32` numbers. Node 20 has no Float16Array, and its
 * polyfill is many times slower than this table.
 */
export function fromHalf(bits: Uint16Array): Float32Array {
  const table = (halfValues ??= Float32Array.from({ length: 1 << 16 }, (_, half) => {
    const [sign, exponent, fraction] = [half >> 15 ? -1 : 1, (half >> 10) & 31, half & 1023];
    if (exponent === 31) return fraction ? NaN : sign * Infinity;
    return sign * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
  }));
  const values = new Float32Array(bits.length);
  for (let i = 0; i < bits.length; i++) values[i] = table[bits[i]!]!;
  return values;
}

function fromBrainHalf(bits: Uint16Array): Float32Array {
  const widened = new Uint32Array(bits.length);
  for (let i = 0; i < bits.length; i++) widened[i] = bits[i]! << 16;
  return new Float32Array(widened.buffer);
}

/** Stored numbers as `float32`, or nothing when theirs is no floating type. */
export function asFloats(buffer: ArrayBuffer, dtype: string): Float32Array | undefined {
  if (dtype === 'F32') return new Float32Array(buffer);
  if (dtype === 'F16') return fromHalf(new Uint16Array(buffer));
  if (dtype === 'BF16') return fromBrainHalf(new Uint16Array(buffer));
  return undefined;
}

async function readHeader(path: string): Promise<{
  metadata: Record<string, string>;
  entries: Map<string, z.infer<typeof entrySchema>>;
  dataStart: number;
}> {
  const file = await open(path);
  const fileBytes = (await file.stat().finally(() => file.close())).size;
  const invalid = new InputError(`${path} is not a safetensors file, or its header is damaged.`);
  if (fileBytes < 8) throw invalid;
  const length = Number(new DataView(await readRange(path, 0, 8)).getBigUint64(0, true));
  if (length > Math.min(fileBytes - 8, 1e8)) throw invalid;
  const text = Buffer.from(await readRange(path, 8, length)).toString();
  let header;
  try {
    const { __metadata__, ...tensors } = JSON.parse(text);
    header = {
      metadata: z.record(z.string(), z.string()).parse(__metadata__ ?? {}),
      entries: new Map(Object.entries(z.record(z.string(), entrySchema).parse(tensors))),
    };
  } catch {
    throw invalid;
  }
  for (const {
    dtype,
    shape,
    data_offsets: [start, end],
  } of header.entries.values()) {
    const width = dtype === 'F64' ? 8 : (elementBytes[dtype as StoredType] as number | undefined);
    if (width && end - start !== width * elementCount(shape)) throw invalid;
    if (8 + length + end > fileBytes)
      throw new InputError(`${path} ends too early. It is damaged.`);
  }
  return { ...header, dataStart: 8 + length };
}

/** Reads the header of a safetensors file. Tensors are read when they are asked for. */
export async function openTensors(path: string): Promise<TensorFile> {
  const { metadata, entries, dataStart } = await readHeader(path);
  async function bytes(name: string, range?: readonly [number, number]): Promise<ArrayBuffer> {
    const entry = entries.get(name);
    if (!entry) throw new InputError(`${path} has no tensor ${name}.`);
    const [start, end] = entry.data_offsets;
    const [from, to] = range ?? [0, end - start];
    if (to > end - start) throw new RangeError(`${name} in ${path} has no byte ${to - 1}.`);
    return readRange(path, dataStart + start + from, to - from);
  }
  async function floats(name: string, range?: readonly [number, number]): Promise<Float32Array> {
    const buffer = await bytes(name, range);
    const { dtype } = entries.get(name)!;
    const values = asFloats(buffer, dtype);
    if (values) return values;
    throw new InputError(`${path} holds ${name} as ${dtype}. Only F32, F16 and BF16 can be read.`);
  }
  function row(name: string, index: number): Promise<Float32Array> {
    const { data_offsets: [start, end] = [0, 0], shape = [] } = entries.get(name) ?? {};
    const length = (end - start) / shape[0]!;
    return floats(name, [index * length, (index + 1) * length]);
  }
  return { metadata, tensors: entries, bytes, floats: (name) => floats(name), row };
}

/** Writes numbers into a tensor, from the element with the given index on. */
export type PutNumbers = (name: string, index: number, data: ArrayBufferView) => Promise<void>;

async function writeRange(
  file: FileHandle,
  position: number,
  data: ArrayBufferView,
): Promise<void> {
  for (let done = 0; done < data.byteLength;) {
    const length = Math.min(largestTransfer, data.byteLength - done);
    const part = new Uint8Array(data.buffer, data.byteOffset + done, length);
    done += (await file.write(part, 0, length, position + done)).bytesWritten;
  }
}

/** Writes a safetensors file in parts, so that it may be larger than memory. */
export function writeTensors(
  path: string,
  header: { tensors: Record<string, TensorLayout>; metadata: Record<string, string> },
  fill: (put: PutNumbers) => Promise<void>,
): Promise<void> {
  let total = 0;
  const entries = Object.fromEntries(
    Object.entries(header.tensors).map(([name, { dtype, shape }]) => {
      const start = total;
      total += elementBytes[dtype] * elementCount(shape);
      return [name, { dtype, shape, data_offsets: [start, total] }];
    }),
  );
  const json = Buffer.from(JSON.stringify({ __metadata__: header.metadata, ...entries }));
  // Spaces pad the header, so that the numbers are aligned for readers that map the file.
  const start = Buffer.alloc(8 + 8 * Math.ceil(json.length / 8), ' ');
  start.writeBigUInt64LE(BigInt(start.length - 8));
  json.copy(start, 8);
  return fillAtomically(path, async (file) => {
    await writeRange(file, 0, start);
    let written = 0;
    await fill((name, index, data) => {
      const { dtype, data_offsets } = entries[name]!;
      written += data.byteLength;
      return writeRange(file, start.length + data_offsets[0]! + index * elementBytes[dtype], data);
    });
    if (written !== total) throw new Error(`${path} needs ${total} bytes, but got ${written}.`);
  });
}
