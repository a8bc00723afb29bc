import { InputError } from '@mathlens/core/errors';
import type { EncoderConfig } from '../architectures/config.ts';
import type { StoredTensors } from './weight-files.ts';

export type Weights = Map<string, Float32Array>;

/** For each block, what the names of its parameters begin with. ALBERT's blocks share them. */
export function blockNames({ blocks, sharing }: EncoderConfig): string[] {
  const { groups, size } = sharing ?? { groups: blocks, size: 1 };
  return Array.from({ length: blocks }, (_, block) => {
    const group = Math.floor((Math.floor(block / size) * groups * size) / blocks);
    return `encoder.layer.${group * size + (block % size)}`;
  });
}

/** Every parameter under the name that BERT has for it. A linear map's matrix is [out, in]. */
export function weightShapes(config: EncoderConfig): Map<string, number[]> {
  const { width, innerWidth, embeddingWidth = width } = config;
  const shapes = new Map([
    ['embeddings.word_embeddings.weight', [config.vocabulary, embeddingWidth]],
    ['embeddings.position_embeddings.weight', [config.positions, embeddingWidth]],
  ]);
  if (config.tokenTypes)
    shapes.set('embeddings.token_type_embeddings.weight', [config.tokenTypes, embeddingWidth]);
  const add = (name: string, ...shape: number[]): void => {
    shapes.set(`${name}.weight`, shape).set(`${name}.bias`, shape.slice(0, 1));
  };
  add('embeddings.LayerNorm', embeddingWidth);
  if (config.embeddingWidth) add('encoder.embedding_hidden_mapping_in', width, embeddingWidth);
  for (const at of blockNames(config)) {
    for (const part of ['self.query', 'self.key', 'self.value', 'output.dense']) {
      add(`${at}.attention.${part}`, width, width);
    }
    add(`${at}.attention.output.LayerNorm`, width);
    add(`${at}.intermediate.dense`, innerWidth, width);
    add(`${at}.output.dense`, width, innerWidth);
    add(`${at}.output.LayerNorm`, width);
  }
  return shapes;
}

/** [positions, width], a sine and a cosine in turn. */
export function sinusoids(positions: number, width: number): Float32Array {
  return Float32Array.from({ length: positions * width }, (_, at) => {
    const [position, column] = [Math.floor(at / width), at % width];
    const angle = position / 10000 ** ((column - (column % 2)) / width);
    return column % 2 ? Math.cos(angle) : Math.sin(angle);
  });
}

/** BERT's name for each part of a block, then ALBERT's and DistilBERT's. */
const partNames = [
  ['attention.self.query', 'attention.query', 'attention.q_lin'],
  ['attention.self.key', 'attention.key', 'attention.k_lin'],
  ['attention.self.value', 'attention.value', 'attention.v_lin'],
  ['attention.output.dense', 'attention.dense', 'attention.out_lin'],
  ['attention.output.LayerNorm', 'attention.LayerNorm', 'sa_layer_norm'],
  ['intermediate.dense', 'ffn', 'ffn.lin1'],
  ['output.dense', 'ffn_output', 'ffn.lin2'],
  ['output.LayerNorm', 'full_layer_layer_norm', 'output_layer_norm'],
];

/** A checkpoint with a task head puts a prefix on the encoder, and old ones say gamma and beta. */
function plainName(stored: string, { sharing }: EncoderConfig): string {
  return stored
    .replace(/^(module\.)?((bert|roberta|albert|distilbert)\.)?/, '')
    .replace(/\.gamma$/, '.weight')
    .replace(/\.beta$/, '.bias')
    .replace(/^transformer\./, 'encoder.')
    .replace(
      /albert_layer_groups\.(\d+)\.albert_layers\.(\d+)/,
      (_, group, block) => `layer.${Number(group) * (sharing?.size ?? 1) + Number(block)}`,
    )
    .replace(
      /(?<=^encoder\.layer\.\d+\.).+(?=\.\w+$)/,
      (part) => partNames.find((names) => names.includes(part))?.[0] ?? part,
    );
}

export async function readWeights(
  files: readonly StoredTensors[],
  config: EncoderConfig,
  model: string,
): Promise<Weights> {
  const places = new Map(
    files.flatMap((file) =>
      [...file.tensors.keys()].map((stored) => [plainName(stored, config), { file, stored }]),
    ),
  );
  const weights: Weights = new Map();
  for (const [name, shape] of weightShapes(config)) {
    const place = places.get(name);
    if (!place && config.sinusoidal && name.includes('position')) {
      weights.set(name, sinusoids(config.positions, config.width));
      continue;
    }
    if (!place) throw new InputError(`${model} lacks ${name}, which its config.json calls for.`);
    const { file, stored } = place;
    const found = file.tensors.get(stored)!.shape;
    if (found.join() !== shape.join()) {
      throw new InputError(
        `${model} holds ${stored} as [${found.join(', ')}], but its config.json calls for [${shape.join(', ')}].`,
      );
    }
    weights.set(name, await file.floats(stored));
  }
  return weights;
}
