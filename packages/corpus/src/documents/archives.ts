import { pipeline, Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import { errorMessage, InputError } from '@mathlens/core/errors';
import tar from 'tar-stream';
import yauzl from 'yauzl';
import { gathered, type Bytes } from './bytes.ts';

export interface Member {
  path: string;
  bytes: Bytes;
}

function damaged(name: string, error: unknown): InputError {
  if (error instanceof InputError) return error;
  const cause = errorMessage(error).replace(/\.$/, '');
  return new InputError(`${name} is a damaged archive (${cause}). Copy or download it again.`);
}

async function* zipMemberBytes(zip: yauzl.ZipFile, entry: yauzl.Entry, name: string): Bytes {
  if (entry.isEncrypted()) throw new InputError(`${name} needs a password. Unpack it first.`);
  if (!entry.canDecodeFileData()) {
    throw new InputError(`${name} is compressed by a method other than Deflate. Unpack it first.`);
  }
  try {
    // yauzl checks sizes but not checksums.
    let checksum = 0;
    for await (const chunk of await zip.openReadStreamPromise(entry)) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== entry.crc32) throw new Error(`${entry.fileName} fails its checksum`);
  } catch (error) {
    throw damaged(name, error);
  }
}

/** A zip's index is at its end, so one that is not a file of its own is held in memory. */
export async function* zipMembers(
  source: string | Bytes,
  name: string,
  advance?: (share: number) => void,
): AsyncGenerator<Member> {
  try {
    const zip = await (typeof source === 'string'
      ? yauzl.openPromise(source)
      : yauzl.fromBufferPromise(await gathered(source, name)));
    let done = 0;
    for await (const entry of zip.eachEntry()) {
      if (entry.fileName.endsWith('/')) continue;
      yield { path: entry.fileName, bytes: zipMemberBytes(zip, entry, name) };
      done += entry.compressedSize;
      advance?.(done / zip.fileSize);
    }
  } catch (error) {
    throw damaged(name, error);
  }
}

export async function* tarMembers(source: Bytes, name: string): AsyncGenerator<Member> {
  const extract = tar.extract();
  // A failure of either stream surfaces in the iteration.
  pipeline(Readable.from(source), extract, () => {});
  try {
    for await (const entry of extract) {
      // Ending a member's iterator early would destroy the whole archive, so it is only ever stepped.
      const chunks = entry[Symbol.asyncIterator]() as AsyncIterator<Buffer>;
      const next = (): Promise<IteratorResult<Buffer>> =>
        chunks.next().catch((error: unknown) => Promise.reject(damaged(name, error)));
      if (entry.header.type === 'file') {
        const path = entry.header.name.replace(/^\.\//, '');
        yield { path, bytes: { [Symbol.asyncIterator]: () => ({ next }) } };
      }
      while (!(await next()).done);
    }
  } catch (error) {
    throw damaged(name, error);
  }
}
