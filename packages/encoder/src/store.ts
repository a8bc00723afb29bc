// The content-addressed store of embeddings: a folder for each part, with a shard for each layer.
import { rm, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { startsOf } from '@mathlens/compute/packing';
import { InputError, isMissingOrDamaged } from '@mathlens/core/errors';
import { cacheRoot, sha256, withLock } from '@mathlens/core/files';
import { fromHalf, openTensors, writeTensors } from '@mathlens/core/safetensors';
import { checkFormat, type StoredFormat } from '@mathlens/core/stored';
import {
  byFormula,
  layersOf,
  visitParts,
  type EmbedOptions,
  type Part,
  type Vectors,
} from './encoder.ts';
import type { Formula } from './formula.ts';
import type { Checkpoint, ModelInfo } from './model.ts';
import { tokenizeFormulas, type TokenizationCounts } from './tokenization.ts';

/** Says where in the store the vectors of a list of formulas are, whichever layers are there. */
export interface EmbeddingManifest {
  model: ModelInfo;
  /**
   * `lengths` are the formulas' numbers of tokens, or 0 where skipped. The parts follow the formulas'
   * order, unless they have `indices`, as a decoder's do, which say which formulas each holds.
   */
  parts: { key: string; lengths: number[]; indices?: number[] }[];
  /** Manifests from earlier releases lack it. */
  reading?: TokenizationCounts;
}

/** Version 2 allows `float32`. A `float16` shard stays version 1, which every release reads. */
const shardFormat: StoredFormat = { format: 'mathlens-embedding-shard', version: 2 };

const partFolder = (key: string): string => join(cacheRoot(), 'embeddings', key);
const shardPath = (key: string, layer: number): string =>
  join(partFolder(key), `layer-${layer}.safetensors`);

/** A shard's vectors, or nothing when it is missing or damaged. */
export async function readVectors(key: string, layer: number): Promise<Vectors | undefined> {
  const path = shardPath(key, layer);
  try {
    const { metadata, tensors, bytes } = await openTensors(path);
    checkFormat(path, metadata, shardFormat, { oldest: 1 });
    const content = await bytes('vectors');
    const inPlace = metadata.key === key && metadata.layer === String(layer);
    if (!inPlace || metadata.sha256 !== sha256(new Uint8Array(content))) return undefined;
    return new (tensors.get('vectors')!.dtype === 'F32' ? Float32Array : Uint16Array)(content);
  } catch (error) {
    if (isMissingOrDamaged(error)) return undefined;
    throw error;
  }
}

export function writeShard(
  key: string,
  layer: number,
  vectors: Vectors,
  { name, origin, arithmetic, width }: ModelInfo,
): Promise<void> {
  const dtype = vectors instanceof Uint16Array ? ('F16' as const) : ('F32' as const);
  const label = origin === 'untrained' && name !== origin ? `${name} (untrained)` : name;
  const metadata = {
    format: shardFormat.format,
    version: String(dtype === 'F16' ? 1 : shardFormat.version),
    key,
    layer: String(layer),
    model: arithmetic ? `${label} (${arithmetic})` : label,
    sha256: sha256(new Uint8Array(vectors.buffer, vectors.byteOffset, vectors.byteLength)),
  };
  const tensors = { vectors: { dtype, shape: [vectors.length / width, width] } };
  return writeTensors(shardPath(key, layer), { tensors, metadata }, (put) =>
    put('vectors', 0, vectors),
  );
}

/** Computes and writes those `layers` that the store lacks. `onComputed` comes before the last writes. */
function storePart(
  part: Part,
  { model, layers, spares }: { model: ModelInfo; layers: number[]; spares: Vectors[] },
  onComputed: () => void,
): Promise<void> {
  return withLock(partFolder(part.key), async () => {
    const missing: number[] = [];
    for (const layer of layers) if (!(await readVectors(part.key, layer))) missing.push(layer);
    for await (const computed of part.compute(missing, spares)) {
      if (computed.has(missing.at(-1)!)) onComputed();
      const writes = [...computed].map(([layer, all]) => writeShard(part.key, layer, all, model));
      // Even after a failure, the lock is held until no write is under way.
      await Promise.allSettled(writes);
      await Promise.all(writes);
      spares.push(...computed.values());
    }
  });
}

/** Makes sure that the store holds the layers asked for of these formulas, and computes what it lacks. */
export async function storeEmbeddings(
  checkpoint: Checkpoint,
  formulas: readonly Formula[],
  options: EmbedOptions = {},
): Promise<EmbeddingManifest> {
  const layers = layersOf(checkpoint, options);
  const model = await checkpoint.info();
  const { aligned, counts } = await tokenizeFormulas(checkpoint, formulas, options);
  const parts: EmbeddingManifest['parts'] = [];
  const spares: Vectors[] = [];
  let storing: Promise<void> | undefined;
  try {
    // One part goes to the disk while the next is computed.
    await visitParts(checkpoint, aligned, { ...options, precision: 'float16' }, async (part) => {
      const { key, lengths, indices } = part;
      parts.push({ key, lengths, ...(checkpoint.config.causal && { indices }) });
      const before = storing;
      await new Promise<void>((resolve, reject) => {
        (storing = storePart(part, { model, layers, spares }, resolve)).then(resolve, reject);
      }).finally(() => before);
    });
  } finally {
    await storing;
  }
  return { model, parts, reading: counts };
}

/**
 * The vectors of each formula from the index `from` on, or nothing when a shard that holds some of
 * them is missing or damaged. They are `float16`, or all `float32` if one of their shards is.
 */
export async function loadVectors(
  manifest: EmbeddingManifest,
  layer: number,
  { from = 0 }: { from?: number } = {},
): Promise<Vectors[] | undefined> {
  const starts = startsOf(manifest.parts.map(({ lengths }) => lengths.length));
  const formulas = new Array<Vectors>(Math.max(0, starts.at(-1)! - from));
  for (const [index, { key, lengths, ...part }] of manifest.parts.entries()) {
    const indices = part.indices ?? lengths.map((_, at) => starts[index]! + at);
    if (indices.every((formula) => formula < from)) continue;
    const vectors = await readVectors(key, layer);
    if (!vectors) return undefined;
    // The folder's time tells pruning when it was last used. A read-only store goes without.
    await utimes(partFolder(key), new Date(), new Date()).catch(() => {});
    const views = byFormula(vectors, lengths, manifest.model.width);
    indices.forEach((formula, at) => {
      if (formula >= from) formulas[formula - from] = views[at]!;
    });
  }
  if (formulas.every((vectors) => vectors instanceof Uint16Array)) return formulas;
  return formulas.map((vectors) => (vectors instanceof Uint16Array ? fromHalf(vectors) : vectors));
}

function asHalf(vectors: Vectors, layer: number): Uint16Array {
  if (vectors instanceof Uint16Array) return vectors;
  throw new InputError(`Layer ${layer} is stored as float32. Read it with loadVectors().`);
}

/** `loadVectors`, for a caller that takes only `float16`. */
export async function loadLayer(
  manifest: EmbeddingManifest,
  layer: number,
  options: { from?: number } = {},
): Promise<Uint16Array[] | undefined> {
  return (await loadVectors(manifest, layer, options))?.map((vectors) => asHalf(vectors, layer));
}

/** `readVectors`, for a caller that takes only `float16`. */
export async function readShard(key: string, layer: number): Promise<Uint16Array | undefined> {
  const vectors = await readVectors(key, layer);
  return vectors && asHalf(vectors, layer);
}

/** Deletes a manifest's shards. Whoever else needs them will compute them again. */
export async function dropEmbeddings({ parts }: EmbeddingManifest): Promise<void> {
  // A manifest comes from a file, and its keys are about to name folders to delete.
  const stray = parts.find(({ key }) => !/^[0-9a-f]{64}$/.test(key));
  if (stray)
    throw new InputError(`"${stray.key}" is no key of the store. The manifest is damaged.`);
  for (const { key } of parts)
    await withLock(partFolder(key), () => rm(partFolder(key), { recursive: true, force: true }));
}
