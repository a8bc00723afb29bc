import { stat } from 'node:fs/promises';
import { InputError } from '@mathlens/core/errors';
import { openTensors, readRange, type TensorFile } from '@mathlens/core/safetensors';
import { readJson } from '@mathlens/core/stored';
import { z } from 'zod';
import type { ModelFiles } from '../hub/model-files.ts';
import { openPytorch } from './pytorch.ts';

export type StoredTensors = Pick<TensorFile, 'tensors' | 'floats'> &
  Partial<Pick<TensorFile, 'row'>>;

/** In the order in which `transformers` prefers them. */
const forms = [
  'model.safetensors',
  'model.safetensors.index.json',
  'pytorch_model.bin',
  'pytorch_model.bin.index.json',
];
const isIndex = (file: string): boolean => file.endsWith('.index.json');
const indexSchema = z.object({ weight_map: z.record(z.string(), z.string()) });

async function shardsOf(path: string): Promise<string[]> {
  const { data } = indexSchema.safeParse(await readJson(path));
  if (!data) throw new InputError(`${path} has no weight_map that names a file for each tensor.`);
  const shards = [...new Set(Object.values(data.weight_map))].sort();
  const stray = shards.find((shard) => !/^\w[\w.-]*$/.test(shard));
  if (stray !== undefined)
    throw new InputError(`${path} names the shard "${stray}", which is not a file beside it.`);
  return shards;
}

/** The files that hold the weights, after their index if they have one. None if there are none. */
export async function weightFileNames(files: ModelFiles): Promise<string[]> {
  // A form that is already in the cache saves the download of another.
  for (const form of [...forms.filter(files.atHand), ...forms]) {
    const path = await files.find(form);
    if (path) return isIndex(form) ? [form, ...(await shardsOf(path))] : [form];
  }
  return [];
}

/** The local path of each file of tensors. */
export async function fetchWeights(files: ModelFiles): Promise<string[]> {
  const names = await weightFileNames(files);
  if (names.length === 0) {
    throw files.lacks(
      'model.safetensors or pytorch_model.bin. Weights for TensorFlow or Flax must first be saved for PyTorch.',
    );
  }
  const paths: string[] = [];
  for (const name of names.filter((file) => !isIndex(file))) {
    const path = await files.find(name);
    if (!path) throw files.lacks(`${name}, which its ${names[0]} names.`);
    paths.push(path);
  }
  return paths;
}

export async function openWeights(path: string): Promise<StoredTensors> {
  const { size } = await stat(path);
  if (size < 1024 && Buffer.from(await readRange(path, 0, size)).includes('git-lfs'))
    throw new InputError(`${path} is only a Git LFS pointer. Run git lfs pull in its folder.`);
  return path.endsWith('.safetensors') ? openTensors(path) : openPytorch(path);
}
