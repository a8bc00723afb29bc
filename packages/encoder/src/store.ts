// The content-addressed store of embeddings: a folder for each part, with a shard for each layer.
import { rm, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { errorCode, InputError } from '@mathlens/core/errors';
import { cacheRoot, sha256, withLock } from '@mathlens/core/files';
import { openTensors, writeTensors } from '@mathlens/core/safetensors';
import { checkFormat, type StoredFormat } from '@mathlens/core/stored';
import { byFormula, visitParts, type EmbedOptions, type Part, type Vectors } from './encoder.ts';
import type { Formula } from './formula.ts';
import type { Checkpoint, ModelInfo } from './model.ts';
import { tokenizeFormulas, type TokenizationCounts } from './tokenization.ts';

/** Says where in the store the vectors of a list of formulas are. */
export interface EmbeddingManifest {
  model: ModelInfo;
  /** In the formulas' order. `lengths` are their numbers of tokens, or 0 where skipped. */
  parts: { key: string; lengths: number[] }[];
  /** Manifests from earlier releases lack it. */
  reading?: TokenizationCounts;
}

const shardFormat: StoredFormat = { format: 'mathlens-embedding-shard', version: 1 };

const partFolder = (key: string): string => join(cacheRoot(), 'embeddings', key);
const shardPath = (key: string, layer: number): string =>
  join(partFolder(key), `layer-${layer}.safetensors`);

/** A shard's vectors, or nothing when it is missing or damaged. */
export async function readShard(key: string, layer: number): Promise<Vectors | undefined> {
  const path = shardPath(key, layer);
  try {
    const { metadata, tensors, bytes } = await openTensors(path);
    checkFormat(path, metadata, shardFormat);
    const content = await bytes('vectors');
    const inPlace = metadata.key === key && metadata.layer === String(layer);
    return inPlace && metadata.sha256 === sha256(new Uint8Array(content))
      ? new (tensors.get('vectors')!.dtype === 'F32' ? Float32Array : Uint16Array)(content)
      : undefined;
  } catch (error) {
    if (error instanceof InputError || errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

export function writeShard(
  key: string,
  layer: number,
  vectors: Vectors,
  { name, origin, width }: ModelInfo,
): Promise<void> {
  const metadata = {
    format: shardFormat.format,
    version: String(shardFormat.version),
    key,
    layer: String(layer),
    model: origin === 'untrained' && name !== origin ? `${name} (untrained)` : name,
    sha256: sha256(new Uint8Array(vectors.buffer, vectors.byteOffset, vectors.byteLength)),
  };
  const dtype = vectors instanceof Float32Array ? ('F32' as const) : ('F16' as const);
  const tensors = { vectors: { dtype, shape: [vectors.length / width, width] } };
  return writeTensors(shardPath(key, layer), { tensors, metadata }, (put) =>
    put('vectors', 0, vectors),
  );
}

/** Computes and writes the layers of a part that the store lacks. `onComputed` comes between the two. */
function storePart(
  part: Part,
  model: ModelInfo,
  spares: Vectors[][],
  onComputed: () => void,
): Promise<void> {
  return withLock(partFolder(part.key), async () => {
    const missing: number[] = [];
    for (let layer = 0; layer <= model.blocks; layer++)
      if (!(await readShard(part.key, layer))) missing.push(layer);
    if (missing.length === 0) return;
    const layers = (await part.compute(spares.pop())) as Uint16Array[];
    onComputed();
    const writes = missing.map((layer) => writeShard(part.key, layer, layers[layer]!, model));
    // Even after a failure, the lock is held until no write is under way.
    await Promise.allSettled(writes);
    await Promise.all(writes);
    spares.push(layers);
  });
}

/** Makes sure that the store holds every layer of these formulas, and computes what it lacks. */
export async function storeEmbeddings(
  checkpoint: Checkpoint,
  formulas: readonly Formula[],
  options: EmbedOptions = {},
): Promise<EmbeddingManifest> {
  const model = await checkpoint.info();
  const { aligned, counts } = await tokenizeFormulas(checkpoint, formulas, options);
  const parts: EmbeddingManifest['parts'] = [];
  const spares: Vectors[][] = [];
  let storing: Promise<void> | undefined;
  try {
    // One part goes to the disk while the next is computed.
    await visitParts(checkpoint, aligned, { ...options, precision: 'float16' }, async (part) => {
      parts.push({ key: part.key, lengths: part.lengths });
      const before = storing;
      await new Promise<void>((resolve, reject) => {
        (storing = storePart(part, model, spares, resolve)).then(resolve, reject);
      }).finally(() => before);
    });
  } finally {
    await storing;
  }
  return { model, parts, reading: counts };
}

/**
 * The `float16` vectors of each formula from the index `from` on, or nothing when a shard that holds
 * some of them is missing or damaged.
 */
export async function loadLayer(
  manifest: EmbeddingManifest,
  layer: number,
  { from = 0 }: { from?: number } = {},
): Promise<Vectors[] | undefined> {
  const formulas: Vectors[] = [];
  let end = 0;
  for (const { key, lengths } of manifest.parts) {
    const unwanted = Math.max(0, from - end);
    end += lengths.length;
    if (end <= from) continue;
    const vectors = await readShard(key, layer);
    if (!vectors) return undefined;
    // The folder's time tells pruning when it was last used. A read-only store goes without.
    await utimes(partFolder(key), new Date(), new Date()).catch(() => {});
    formulas.push(...byFormula(vectors, lengths, manifest.model.width).slice(unwanted));
  }
  return formulas;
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
