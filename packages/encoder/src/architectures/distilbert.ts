// DistilBERT: BERT without token types, under other names, and perhaps with sinusoidal positions.
import { z } from 'zod';
import {
  block,
  blockParameters,
  embed,
  embeddingParameters,
  finish,
  maskedHead,
  normal,
  prefixes,
  prepare,
  readBertConfig,
  type StoredBlock,
} from './bert-like.ts';
import type { EncoderConfig } from './config.ts';
import type { Family, Initializer } from './family.ts';

/** Its own name for each of BERT's config keys. */
const aliases = {
  num_hidden_layers: 'n_layers',
  hidden_size: 'dim',
  num_attention_heads: 'n_heads',
  intermediate_size: 'hidden_dim',
  hidden_act: 'activation',
};

const modules: StoredBlock['modules'] = {
  query: 'attention.q_lin',
  key: 'attention.k_lin',
  value: 'attention.v_lin',
  attentionOutput: 'attention.out_lin',
  attentionNorm: 'sa_layer_norm',
  inner: 'ffn.lin1',
  output: 'ffn.lin2',
  outputNorm: 'output_layer_norm',
};

/** [positions, width], a sine and a cosine in turn. */
export function sinusoids(positions: number, width: number): Float32Array {
  return Float32Array.from({ length: positions * width }, (_, at) => {
    const [position, column] = [Math.floor(at / width), at % width];
    const angle = position / 10000 ** ((column - (column % 2)) / width);
    return column % 2 ? Math.cos(angle) : Math.sin(angle);
  });
}

function positionInitializer(config: EncoderConfig): Initializer {
  if (!config.sinusoidal) return normal(config);
  return { kind: 'computed', values: (rows) => sinusoids(rows, config.width) };
}

export const distilbert: Family = {
  readConfig(file) {
    const config = readBertConfig(file, { aliases });
    const keys = file.read({ sinusoidal_pos_embds: z.boolean().default(false) });
    return { ...config, tokenTypes: 0, epsilon: 1e-12, sinusoidal: keys.sinusoidal_pos_embds };
  },
  prefixes,
  parameters: (config) => ({
    embed: embeddingParameters(config, positionInitializer(config)),
    blocks: Array.from({ length: config.blocks }, (_, index) =>
      blockParameters(config, index, { path: `transformer.layer.${index}`, modules }),
    ),
    finish: [],
  }),
  prepare,
  embed,
  block,
  finish,
  head: maskedHead({
    dense: 'vocab_transform',
    norm: 'vocab_layer_norm',
    output: 'vocab_projector',
  }),
};
