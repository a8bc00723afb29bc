import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sampleCorpus, sampleTrees, type TokenTree } from '@mathlens/corpus';
import { loadLayer, type EmbeddingManifest } from '@mathlens/encoder';
import type { Splits } from '@mathlens/probe';

export const model = {
  id: 'google-bert/bert-base-cased',
  revision: 'cd5ef92a9fb2f889e972770a36d4ed042daf221e',
};

export type Trees = Splits<TokenTree>;

export const readShared = <T>(folder: string, name: string): T =>
  JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8'));
export const writeShared = (folder: string, name: string, value: unknown): void =>
  writeFileSync(join(folder, `${name}.json`), JSON.stringify(value));

/** Leaves real formulas in `folder`, as `trees.json`. */
export async function drawTrees(
  folder: string,
  sizes: Record<keyof Trees, number>,
): Promise<Trees> {
  const trees = sampleTrees(await sampleCorpus({ dataset: 'math-se' }, { sizes }));
  writeShared(folder, 'trees', trees);
  return trees;
}

export const allOf = <T>({ train, dev, test }: Splits<T>): T[] => [...train, ...dev, ...test];

/** One layer of the formulas in `folder`, once the job `embed` has left their manifest there. */
export async function examplesOf(
  folder: string,
  layer: number,
): Promise<Splits<{ heads: readonly number[]; vectors: Uint16Array }>> {
  const trees = readShared<Trees>(folder, 'trees');
  const vectors = (await loadLayer(readShared<EmbeddingManifest>(folder, 'manifest'), layer))!;
  let next = 0;
  const withVectors = (split: keyof Trees) =>
    trees[split].map(({ heads }) => ({ heads, vectors: vectors[next++]! }));
  return { train: withVectors('train'), dev: withVectors('dev'), test: withVectors('test') };
}
