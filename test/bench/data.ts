import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openTensors } from '@mathlens/core/safetensors';
import { sampleCorpus, sampleTrees, type TokenTree } from '@mathlens/corpus';
import { loadLayer, type EmbeddingManifest } from '@mathlens/encoder';
import type { Splits } from '@mathlens/probe';
import { byFormula } from '../../packages/encoder/src/encoder.ts';

export const model = {
  id: 'google-bert/bert-base-cased',
  revision: 'cd5ef92a9fb2f889e972770a36d4ed042daf221e',
};

export const decoder = {
  id: 'HuggingFaceTB/SmolLM2-135M-Instruct',
  revision: '12fd25f77366fa6b3b4b768ec3050bf629380bac',
};

export type Trees = Splits<TokenTree>;

export const readShared = <T>(folder: string, name: string): T =>
  JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8'));
export const writeShared = (folder: string, name: string, value: unknown): void =>
  writeFileSync(join(folder, `${name}.json`), JSON.stringify(value));

/** Train, dev and test as 5:1:1. */
export function splitOf(formulas: number): Record<keyof Trees, number> {
  const seventh = Math.ceil(formulas / 7);
  return { train: formulas - 2 * seventh, dev: seventh, test: seventh };
}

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

/** Each formula's vectors in a file that `peer_encoder.py` wrote. */
async function peerLayer(folder: string, layer: number, trees: Trees): Promise<Uint16Array[]> {
  const { tensors, bytes } = await openTensors(join(folder, `peer-${layer}.safetensors`));
  const lengths = allOf(trees).map(({ tokens }) => tokens.length);
  const width = tensors.get('vectors')!.shape[1]!;
  return byFormula(new Uint16Array(await bytes('vectors')), lengths, width);
}

/** One layer of the formulas in `folder`, once the job `embed`, or else its peer, has run there. */
export async function examplesOf(
  folder: string,
  layer: number,
  ofPeer = false,
): Promise<Splits<{ heads: readonly number[]; vectors: Uint16Array }>> {
  const trees = readShared<Trees>(folder, 'trees');
  const vectors = ofPeer
    ? await peerLayer(folder, layer, trees)
    : (await loadLayer(readShared<EmbeddingManifest>(folder, 'manifest'), layer))!;
  let next = 0;
  const withVectors = (split: keyof Trees) =>
    trees[split].map(({ heads }) => ({ heads, vectors: vectors[next++]! }));
  return { train: withVectors('train'), dev: withVectors('dev'), test: withVectors('test') };
}
