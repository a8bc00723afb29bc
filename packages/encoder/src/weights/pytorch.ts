import { stat } from 'node:fs/promises';
import { errorMessage, InputError } from '@mathlens/core/errors';
import { asFloats, readRange, type TensorFile } from '@mathlens/core/safetensors';
import { z } from 'zod';
import { unpickle, type PickleWorld } from './pickle.ts';

/** The type of each storage's elements, under its name in safetensors, and their size. */
const storageTypes = new Map<string, { dtype: string; bytes: number }>([
  ['FloatStorage', { dtype: 'F32', bytes: 4 }],
  ['HalfStorage', { dtype: 'F16', bytes: 2 }],
  ['BFloat16Storage', { dtype: 'BF16', bytes: 2 }],
  ['DoubleStorage', { dtype: 'F64', bytes: 8 }],
  ['LongStorage', { dtype: 'I64', bytes: 8 }],
  ['IntStorage', { dtype: 'I32', bytes: 4 }],
  ['ShortStorage', { dtype: 'I16', bytes: 2 }],
  ['CharStorage', { dtype: 'I8', bytes: 1 }],
  ['ByteStorage', { dtype: 'U8', bytes: 1 }],
  ['BoolStorage', { dtype: 'BOOL', bytes: 1 }],
]);

const size = z.number().int().nonnegative();
const elementSchema = z.object({ dtype: z.string(), bytes: size });
/** A pickle's reference to a storage: "storage", type, key, device, size, and perhaps a view of it. */
const storageIdSchema = z.tuple([
  z.literal('storage'),
  elementSchema,
  z.string(),
  z.unknown(),
  size,
  z.tuple([z.unknown(), size, size]).nullish(),
]);
const viewSchema = z.object({
  storage: elementSchema.extend({ key: z.string(), count: size, start: size }),
  offset: size,
  shape: z.array(size),
  strides: z.array(size),
});
type View = z.infer<typeof viewSchema>;
type Storage = View['storage'];

interface Container {
  state: unknown;
  /** Some of the bytes of a storage. */
  read(key: string, start: number, length: number): Promise<ArrayBuffer>;
}

const view = (storage: unknown, offset: unknown, shape: unknown, strides: unknown): object => ({
  storage,
  offset,
  shape,
  strides,
});

/** Stand-ins for all that a state dictionary needs. They only gather their arguments. */
const standIns = new Map<string, unknown>([
  ['collections.OrderedDict', (items?: [unknown, unknown][]) => new Map(items)],
  ['torch._utils._rebuild_tensor', view],
  ['torch._utils._rebuild_tensor_v2', view],
  ['torch._utils._rebuild_parameter', (tensor: unknown) => tensor],
  ...[...storageTypes].map(([name, type]): [string, unknown] => [`torch.${name}`, type]),
]);

function tensorWorld(storages: Map<string, Storage>): PickleWorld {
  return {
    global(module, name) {
      const standIn = standIns.get(`${module}.${name}`);
      if (standIn) return standIn;
      throw new Error(
        `it names ${module}.${name}, and code in a checkpoint is never run. Save only the model's state_dict()`,
      );
    },
    persistent(id) {
      const { data } = storageIdSchema.safeParse(id);
      if (!data) throw new Error('it refers to something that is no storage');
      const [, type, key, , count, part] = data;
      const storage = { ...type, key, count, start: part?.[1] ?? 0 };
      storages.set(key, storage);
      return storage;
    },
  };
}

/** Room for the description of some 50,000 tensors. */
const largestPickle = 2 ** 24;

/** The format since PyTorch 1.6: a zip file with the pickle, and an entry for each storage. */
async function openZip(path: string): Promise<Container> {
  const { openPromise } = await import('yauzl');
  const zip = await openPromise(path, { autoClose: false });
  const entries = new Map<string, { start: number; length: number; deflated: boolean }>();
  try {
    for await (const entry of zip.eachEntry()) {
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      // All lie in one folder, which has the name that the file was saved under.
      entries.set(entry.fileName.replace(/^[^/]*\//, ''), {
        start: fileDataStart,
        length: entry.compressedSize,
        deflated: entry.compressionMethod !== 0,
      });
    }
  } finally {
    zip.close();
  }
  function read(name: string, start = 0, length?: number): Promise<ArrayBuffer> {
    const entry = entries.get(name);
    if (!entry) throw new Error(`it lacks ${name}`);
    if (entry.deflated) throw new Error('it was zipped anew after PyTorch saved it');
    if (start + (length ?? 0) > entry.length) throw new Error(`its ${name} ends too early`);
    return readRange(path, entry.start + start, length ?? entry.length);
  }
  if (entries.has('byteorder') && Buffer.from(await read('byteorder')).toString() !== 'little')
    throw new Error('its numbers are big-endian');
  const pickle = Buffer.from(await read('data.pkl'));
  return {
    state: unpickle(pickle, 0, tensorWorld(new Map())).value,
    read: (key, start, length) => read(`data/${key}`, start, length),
  };
}

/** The older format: five pickles, and then each storage after its number of elements. */
async function openStream(path: string, fileBytes: number): Promise<Container> {
  const head = Buffer.from(await readRange(path, 0, Math.min(fileBytes, largestPickle)));
  const storages = new Map<string, Storage>();
  let at = 0;
  function next(): unknown {
    const { value, end } = unpickle(head, at, tensorWorld(storages));
    at = end;
    return value;
  }
  if (next() !== Number(0x1950a86a20f9469cfc6cn)) throw new Error('PyTorch did not save it');
  const [, , state, keys] = [next(), next(), next(), next()];
  const starts = new Map<string, number>();
  for (const key of keys as string[]) {
    const storage = storages.get(key);
    if (!storage) throw new Error('it lists a storage that it does not describe');
    starts.set(key, at + 8);
    at += 8 + storage.count * storage.bytes;
  }
  if (at > fileBytes) throw new Error('it ends too early');
  return {
    state,
    read(key, start, length) {
      if (!starts.has(key)) throw new Error(`it lacks the storage ${key}`);
      return readRange(path, starts.get(key)! + start, length);
    },
  };
}

/** A tensor's elements in row-major order, out of the stretch of its storage that it reaches. */
async function gathered(container: Container, tensor: View): Promise<Float32Array> {
  const { storage, shape, strides } = tensor;
  const first = storage.start + tensor.offset;
  const reach = shape.reduce((sum, length, axis) => sum + (length - 1) * strides[axis]!, 1);
  if (!(first + reach <= storage.count)) throw new Error('a tensor reaches beyond its storage');
  const bytes = await container.read(storage.key, first * storage.bytes, reach * storage.bytes);
  const values = asFloats(bytes, storage.dtype);
  if (!values) throw new Error(`it holds a weight as ${storage.dtype}, not as F32, F16 or BF16`);
  const count = (from: number): number => shape.slice(from).reduce((a, b) => a * b, 1);
  if (strides.every((stride, axis) => stride === count(axis + 1))) return values;
  return new Float32Array(count(0)).map((_, index) => {
    let place = 0;
    for (let axis = shape.length - 1, rest = index; axis >= 0; axis--) {
      place += (rest % shape[axis]!) * strides[axis]!;
      rest = Math.floor(rest / shape[axis]!);
    }
    return values[place]!;
  });
}

/** Reads what `torch.save` wrote of a state dictionary, and runs none of it. */
export async function openPytorch(
  path: string,
): Promise<Pick<TensorFile, 'tensors' | 'floats' | 'row'>> {
  function refuse(error: unknown): never {
    if (error instanceof InputError) throw error;
    const cause = errorMessage(error).replace(/\.$/, '');
    throw new InputError(`${path} cannot be read as a PyTorch checkpoint: ${cause}.`);
  }
  const { size: fileBytes } = await stat(path);
  const isZip = Buffer.from(await readRange(path, 0, 2)).toString() === 'PK';
  const container = await (isZip ? openZip(path) : openStream(path, fileBytes)).catch(refuse);
  if (!(container.state instanceof Map)) refuse('it holds no state dictionary');
  const tensors = new Map<string, View & { dtype: string }>();
  for (const [name, value] of container.state) {
    const { data } = viewSchema.safeParse(value);
    if (data && typeof name === 'string') tensors.set(name, { ...data, dtype: data.storage.dtype });
  }
  return {
    tensors,
    floats: (name) => gathered(container, tensors.get(name)!).catch(refuse),
    row(name, index) {
      const { storage, offset, shape, strides } = tensors.get(name)!;
      const row = { storage, shape: shape.slice(1), strides: strides.slice(1) };
      return gathered(container, { ...row, offset: offset + index * strides[0]! }).catch(refuse);
    },
  };
}
