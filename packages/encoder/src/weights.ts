import { InputError } from '@mathlens/compute/errors';
import { openTensors } from '@mathlens/compute/safetensors';
import type { EncoderConfig } from './config.ts';

export type Weights = Map<string, Float32Array>;

/** Every parameter under its name in `transformers`. A linear map's matrix is [out, in]. */
export function weightShapes(config: EncoderConfig): Map<string, number[]> {
  const { width, innerWidth } = config;
  const shapes = new Map([
    ['embeddings.word_embeddings.weight', [config.vocabulary, width]],
    ['embeddings.position_embeddings.weight', [config.positions, width]],
    ['embeddings.token_type_embeddings.weight', [config.tokenTypes, width]],
  ]);
  const add = (name: string, ...shape: number[]): void => {
    shapes.set(`${name}.weight`, shape).set(`${name}.bias`, shape.slice(0, 1));
  };
  add('embeddings.LayerNorm', width);
  for (let block = 0; block < config.blocks; block++) {
    const at = `encoder.layer.${block}`;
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

/** A checkpoint with a task head puts a prefix on the encoder, and old ones say gamma and beta. */
function plainName(stored: string): string {
  return stored
    .replace(/^(bert|roberta)\./, '')
    .replace(/\.gamma$/, '.weight')
    .replace(/\.beta$/, '.bias');
}

export async function readWeights(path: string, config: EncoderConfig): Promise<Weights> {
  const file = await openTensors(path);
  const storedNames = new Map([...file.tensors.keys()].map((name) => [plainName(name), name]));
  const weights: Weights = new Map();
  for (const [name, shape] of weightShapes(config)) {
    const stored = storedNames.get(name);
    if (!stored) throw new InputError(`${path} lacks ${name}, which its config.json calls for.`);
    const found = file.tensors.get(stored)!.shape;
    if (found.join() !== shape.join()) {
      throw new InputError(
        `${path} holds ${stored} as [${found.join(', ')}], but its config.json calls for [${shape.join(', ')}].`,
      );
    }
    weights.set(name, await file.floats(stored));
  }
  return weights;
}
