// The built-in model `untrained`, which needs no files: its config, tokenizer and weights.
import { normalValues, seededRandom } from '@mathlens/core/random';
import { initialWeights } from '../weights/random-weights.ts';
import type { Weights } from '../weights/weights.ts';
import type { EncoderConfig } from './config.ts';
import { parametersOf } from './lookup.ts';

/** A BERT with seeded random weights, which reads one character a piece. */
export interface UntrainedSettings {
  blocks: number;
  /** A multiple of 16, the width of an attention head. */
  width: number;
  seed: number;
}

const specialPieces = ['[PAD]', '[UNK]', '[CLS]', '[SEP]'];
const characters = Array.from({ length: 94 }, (_, i) => String.fromCharCode(33 + i));
const pieces = [...specialPieces, ...characters, ...characters.map((text) => `##${text}`)];

/** In the format of `tokenizer.json`. */
export const characterTokenizer: object = {
  added_tokens: [],
  normalizer: null,
  pre_tokenizer: { type: 'BertPreTokenizer' },
  post_processor: { type: 'BertProcessing', cls: ['[CLS]', 2], sep: ['[SEP]', 3] },
  decoder: null,
  model: {
    type: 'WordPiece',
    unk_token: '[UNK]',
    continuing_subword_prefix: '##',
    vocab: Object.fromEntries(pieces.map((piece, id) => [piece, id])),
  },
};

export function untrainedConfig({ blocks, width }: UntrainedSettings): EncoderConfig {
  return {
    architecture: 'bert',
    blocks,
    width,
    heads: width / 16,
    innerWidth: 4 * width,
    vocabulary: pieces.length,
    positions: 2048,
    firstPosition: 0,
    tokenTypes: 1,
    epsilon: 1e-12,
  };
}

/** The values from which BERT's training starts. */
export function untrainedWeights(config: EncoderConfig, seed: number): Weights {
  return initialWeights(parametersOf(config), (name, count, { deviation }) =>
    normalValues(count, deviation, seededRandom('untrained', seed, name)),
  );
}
