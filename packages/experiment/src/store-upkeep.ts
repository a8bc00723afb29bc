import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { isUsersFault } from '@mathlens/core/errors';
import { cacheRoot, isLeftover, withLock } from '@mathlens/core/files';
import type { Progress } from '@mathlens/core/progress';
import { openTensors } from '@mathlens/core/safetensors';
import { datasetFolder } from '@mathlens/corpus/datasets';
import { readVectors } from '@mathlens/encoder/store';
import { slugOf } from './plan/slugs.ts';

/** A thing in the store that can be deleted by itself. All of them can be made or fetched again. */
export interface StoreItem {
  kind: 'embeddings' | 'probe' | 'checkpoint' | 'data set' | 'leftover';
  /** The model of some embeddings, or a data set's name. */
  name: string;
  path: string;
  bytes: number;
  used: Date;
}

const [hour, day] = [3.6e6, 8.64e7];

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (existsSync(folder) && lstatSync(folder).isDirectory()) throw error;
    return [];
  }
}

/** Another run may delete a file at any moment. */
function bytesOf(path: string): number {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (!found?.isDirectory()) return found?.size ?? 0;
  return namesIn(path).reduce((sum, name) => sum + bytesOf(join(path, name)), 0);
}

const layersIn = (folder: string): number[] =>
  namesIn(folder).flatMap(
    (name) => /^layer-(\d+)\.safetensors$/.exec(name)?.slice(1).map(Number) ?? [],
  );

async function modelIn(folder: string): Promise<string> {
  for (const layer of layersIn(folder)) {
    const file = await openTensors(join(folder, `layer-${layer}.safetensors`)).catch(
      (error: unknown) => {
        if (!isUsersFault(error)) throw error;
      },
    );
    if (file) return file.metadata.model ?? 'unnamed';
  }
  return 'unnamed';
}

function isDataset(name: string): boolean {
  try {
    return Boolean(datasetFolder(name));
  } catch (error) {
    if (isUsersFault(error)) return false;
    throw error;
  }
}

/** Only what mathlens wrote is listed, so nothing else that lies in the store is ever deleted. */
export async function listStore(): Promise<StoreItem[]> {
  const items: StoreItem[] = [];
  function add(kind: StoreItem['kind'], path: string, name: string = ''): void {
    const used = lstatSync(path, { throwIfNoEntry: false })?.mtime;
    if (used) items.push({ kind, name, path, bytes: bytesOf(path), used });
  }
  const below = (folder: string, pattern: RegExp): string[] =>
    namesIn(folder)
      .filter((name) => pattern.test(name))
      .map((name) => join(folder, name));
  const [probes, training] = [join(cacheRoot(), 'probes'), join(cacheRoot(), 'training')];
  const parts = below(join(cacheRoot(), 'embeddings'), /^[0-9a-f]{64}$/);
  for (const part of parts) add('embeddings', part, await modelIn(part));
  for (const file of below(probes, /^[0-9a-f]{64}--?\d+\.safetensors$/)) add('probe', file);
  for (const file of below(training, /[0-9a-f]{64}(-\d+)?\.safetensors$/)) add('checkpoint', file);
  for (const name of namesIn(join(cacheRoot(), 'datasets')).filter(isDataset))
    add('data set', join(cacheRoot(), 'datasets', name), name);
  for (const folder of [probes, training, ...parts])
    for (const file of below(folder, /\.safetensors\./).filter(isLeftover)) add('leftover', file);
  return items;
}

/** Reads every shard of embeddings against its checksum. Returns how many there are, and the damaged. */
export async function verifyStore({
  deleting,
  progress,
}: { deleting?: boolean; progress?: Progress } = {}): Promise<{
  shards: number;
  damaged: string[];
}> {
  const parts = (await listStore()).filter(({ kind }) => kind === 'embeddings');
  const shards = parts.flatMap(({ path }) => layersIn(path).map((layer) => ({ path, layer })));
  const damaged: string[] = [];
  for (const [done, { path, layer }] of shards.entries()) {
    const file = join(path, `layer-${layer}.safetensors`);
    if (!(await readVectors(basename(path), layer)) && existsSync(file)) damaged.push(file);
    progress?.('Verifying', done + 1, shards.length);
  }
  if (deleting) for (const file of damaged) await rm(file, { force: true });
  return { shards: shards.length, damaged };
}

export interface Pruning {
  /** Embeddings, probes and checkpoints that have not been used for this many days. */
  olderThan?: number;
  /** The embeddings of this model and of its untrained twin. With `olderThan`, only the old ones. */
  model?: string;
  /** Downloaded data sets too. */
  all?: boolean;
  dryRun?: boolean;
}

function isWanted({ kind, name, used }: StoreItem, { olderThan, model, all }: Pruning): boolean {
  const age = Date.now() - used.getTime();
  // A younger temporary file may belong to a run that is still writing it.
  if (kind === 'leftover') return age > hour;
  if (all || kind === 'data set') return Boolean(all);
  const named =
    model === undefined ||
    (kind === 'embeddings' &&
      slugOf(name.replace(/( \((untrained|int8)\))+$/, '')) === slugOf(model));
  return (model ?? olderThan) !== undefined && named && age >= (olderThan ?? -1) * day;
}

/** Deletes what killed runs have left, and whatever else is asked for. Returns what it deleted. */
export async function pruneStore(pruning: Pruning = {}): Promise<StoreItem[]> {
  const items = (await listStore()).filter((item) => isWanted(item, pruning));
  if (pruning.dryRun) return items;
  for (const { kind, path } of items) {
    const remove = (): Promise<void> => rm(path, { recursive: true, force: true });
    await (kind === 'embeddings' ? withLock(path, remove) : remove());
  }
  return items;
}
