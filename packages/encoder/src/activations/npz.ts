// Reads NumPy's .npz: a zip archive with one .npy file for each array.
import { InputError } from '@mathlens/core/errors';
import { zipMembers } from '@mathlens/corpus/archives';
import { floatBytes, type ArrayFile, type ByteRange, type StoredArray } from './arrays.ts';

const dtypes: Record<string, string | undefined> = { '<f2': 'F16', '<f4': 'F32', '<f8': 'F64' };

/** NumPy itself refuses a header of over 10,000 bytes. */
const longestHeader = 10_012;

async function firstBytes(chunks: AsyncIterable<Uint8Array>, count: number): Promise<Buffer> {
  let head = Buffer.alloc(0);
  for await (const chunk of chunks) {
    head = Buffer.concat([head, chunk]);
    if (head.length >= count) break;
  }
  return head;
}

/** A .npy file opens with a mark, its version, the length of its header, and the header: a Python dictionary. */
function parseHeader(
  head: Buffer,
  place: string,
): Pick<StoredArray, 'dtype' | 'shape'> & { dataStart: number } {
  const damaged = new InputError(`${place} is no NumPy array. Write the file with numpy.savez.`);
  if (head.length < 12 || head.toString('latin1', 0, 6) !== '\x93NUMPY') throw damaged;
  const lengthBytes = head[6] === 1 ? 2 : 4;
  const dataStart = 8 + lengthBytes + head.readUIntLE(8, lengthBytes);
  const text = head.toString('latin1', 8 + lengthBytes, dataStart);
  const sizes = /'shape':\s*\(([\d,\s]*)\)/.exec(text)?.[1];
  if (sizes === undefined) throw damaged;
  if (/'fortran_order':\s*True/.test(text))
    throw new InputError(
      `${place} is in Fortran order, column by column. Save numpy.ascontiguousarray() of it.`,
    );
  const type = /'descr':\s*'([^']*)'/.exec(text)?.[1] ?? 'records';
  return { dtype: dtypes[type] ?? type, shape: (sizes.match(/\d+/g) ?? []).map(Number), dataStart };
}

/** Cuts ranges out of a stream, which it reads to the end. Returns the stream's length. */
export async function* cutRanges(
  chunks: AsyncIterable<Uint8Array>,
  ranges: readonly ByteRange[],
): AsyncGenerator<ArrayBuffer, number> {
  let [next, chunkStart] = [0, 0];
  let cut: Uint8Array<ArrayBuffer> | undefined;
  for await (const chunk of chunks) {
    const chunkEnd = chunkStart + chunk.length;
    while (next < ranges.length && ranges[next]![0] < chunkEnd) {
      const [start, end] = ranges[next]!;
      const from = Math.max(start, chunkStart);
      cut ??= new Uint8Array(end - start);
      cut.set(chunk.subarray(from - chunkStart, end - chunkStart), from - start);
      if (end > chunkEnd) break;
      yield cut.buffer;
      cut = undefined;
      next++;
    }
    chunkStart = chunkEnd;
  }
  return chunkStart;
}

/** Each array is streamed, since a deflated one has no other way in, and that also tests its checksum. */
export async function openNpz(
  path: string,
  isWanted: (name: string) => boolean,
): Promise<ArrayFile> {
  const file: ArrayFile = { metadata: {}, arrays: new Map(), others: [] };
  for await (const member of zipMembers(path, path)) {
    const name = member.path.replace(/\.npy$/, '');
    if (!isWanted(name)) {
      file.others.push(name);
      continue;
    }
    const place = `${name} in ${path}`;
    const head = await firstBytes(member.bytes, longestHeader);
    const { dtype, shape, dataStart } = parseHeader(head, place);

    async function* read(ranges: readonly ByteRange[]): AsyncIterable<ArrayBuffer> {
      const shifted = ranges.map(([start, end]): ByteRange => [dataStart + start, dataStart + end]);
      let length = 0;
      for await (const again of zipMembers(path, path))
        if (again.path === member.path) length = yield* cutRanges(again.bytes, shifted);
      if (length !== dataStart + shape.reduce((a, b) => a * b, floatBytes[dtype]!))
        throw new InputError(`${place} is not as long as its shape says. Write the file again.`);
    }
    file.arrays.set(name, { dtype, shape, read });
  }
  return file;
}
