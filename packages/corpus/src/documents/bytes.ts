import { createReadStream } from 'node:fs';
import { PassThrough, pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { errorCode, errorMessage, InputError, isUsersFault } from '@mathlens/core/errors';

export type Bytes = AsyncIterable<Buffer>;

/** Puts the system's refusal to open `path` into plain words, and passes other errors on. */
export function openingError(path: string, error: unknown): unknown {
  switch (errorCode(error)) {
    case 'ENOENT':
    case 'ENOTDIR':
      return new InputError(`${path} does not exist.`);
    case 'EISDIR':
      return new InputError(`${path} is a folder. Name a file.`);
    case 'EACCES':
      return new InputError(`${path} may not be read. Check its permissions.`);
    default:
      return error;
  }
}

export async function* fileBytes(path: string): AsyncGenerator<Buffer> {
  try {
    yield* createReadStream(path);
  } catch (error) {
    throw openingError(path, error);
  }
}

/** Looks at a stream's first parts, of `size` or more in all. `whole` gives them again, and the rest. */
export async function peek<T extends { length: number }>(
  stream: AsyncIterable<T>,
  size: number,
): Promise<{ head: T[]; whole: AsyncGenerator<T> }> {
  const iterator = stream[Symbol.asyncIterator]();
  const head: T[] = [];
  for (let seen = 0; seen < size;) {
    const next = await iterator.next();
    if (next.done) break;
    head.push(next.value);
    seen += next.value.length;
  }
  async function* whole(): AsyncGenerator<T> {
    try {
      yield* head;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { head, whole: whole() };
}

/** How a file is compressed, given its first ten bytes as Latin-1. */
export function compressionOf(start: string): 'gzip' | 'bzip2' | undefined {
  if (start.startsWith('\x1f\x8b')) return 'gzip';
  return /^BZh[1-9]1AY&SY/.test(start) ? 'bzip2' : undefined;
}

async function* bunzipped(bytes: Bytes, name: string): AsyncGenerator<Buffer> {
  const { default: bunzip } = await import('unbzip2-stream');
  try {
    yield* pipeline(Readable.from(bytes), bunzip(), new PassThrough(), () => {});
  } catch (error) {
    if (isUsersFault(error)) throw error;
    throw new InputError(
      `${name} is a damaged bzip2 file (${errorMessage(error)}). Copy it again.`,
    );
  }
}

/** The bytes themselves, or what they hold if they are compressed. */
export async function* decompressed(bytes: Bytes, name: string): AsyncGenerator<Buffer> {
  const { head, whole } = await peek(bytes, 10);
  const compression = compressionOf(Buffer.concat(head, 10).toString('latin1'));
  if (!compression) return yield* whole;
  if (compression === 'bzip2') return yield* bunzipped(whole, name);
  try {
    // A failure of either stream surfaces in the iteration.
    yield* pipeline(Readable.from(whole), createGunzip({ chunkSize: 1 << 16 }), () => {});
  } catch (error) {
    if (!errorCode(error)?.startsWith('Z_')) throw error;
    throw new InputError(`${name} is a damaged gzip file (${errorMessage(error)}). Copy it again.`);
  }
}

/** All the bytes at once, for the formats that cannot be read from front to back. */
export async function gathered(bytes: Bytes, name: string): Promise<Buffer<ArrayBuffer>> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > 2 ** 29) {
      throw new InputError(`${name} has over 512 MB, too much to read from a stream. Unpack it.`);
    }
  }
  return Buffer.concat(chunks);
}
