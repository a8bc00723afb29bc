// ALBERT: BERT with narrow embeddings, and with groups of blocks that each run several times.
import type { Tensor } from '@tensorflow/tfjs';
import {
  block,
  blockParameters,
  dense,
  embed,
  embeddingParameters,
  finish,
  maskedHead,
  moduleParameters,
  prefixes,
  prepare,
  readBertConfig,
  type StoredBlock,
} from './bert-like.ts';
import { countKey, type EncoderConfig } from './config.ts';
import type { Family, Parameter } from './family.ts';

type AlbertConfig = EncoderConfig & Required<Pick<EncoderConfig, 'embeddingWidth' | 'sharing'>>;

const projection = 'encoder.embedding_hidden_mapping_in';

const modules: StoredBlock['modules'] = {
  query: 'attention.query',
  key: 'attention.key',
  value: 'attention.value',
  attentionOutput: 'attention.dense',
  attentionNorm: 'attention.LayerNorm',
  inner: 'ffn',
  output: 'ffn_output',
  outputNorm: 'full_layer_layer_norm',
};

/** Whose weights a block runs with, counting the stored blocks through all groups. */
function storedIndex({ blocks, sharing: { groups, size } }: AlbertConfig, index: number): number {
  const run = Math.floor(index / size);
  const group = Math.floor((run * groups * size) / blocks);
  return group * size + (index % size);
}

function sharedBlockParameters(config: AlbertConfig, index: number): Parameter[] {
  const stored = storedIndex(config, index);
  const { size } = config.sharing;
  const path = `encoder.albert_layer_groups.${Math.floor(stored / size)}.albert_layers.${stored % size}`;
  return blockParameters(config, stored, { path, modules });
}

export const albert: Family<AlbertConfig, Tensor[]> = {
  readConfig(file) {
    const config = readBertConfig(file, { defaultActivation: 'geluTanh' });
    const keys = file.read({
      embedding_size: countKey().default(128),
      num_hidden_groups: countKey().default(1),
      inner_group_num: countKey().default(1),
    });
    return {
      ...config,
      // Its num_hidden_layers counts the runs of a whole group.
      blocks: config.blocks * keys.inner_group_num,
      embeddingWidth: keys.embedding_size,
      sharing: { groups: keys.num_hidden_groups, size: keys.inner_group_num },
    };
  },
  prefixes,
  // Every block repeats the same matrices' rounding errors, and this one's add up most.
  int8: { float32: /\d\.output\.dense/ },
  parameters: (config) => ({
    embed: [
      ...embeddingParameters(config),
      ...moduleParameters(config, projection, [config.width, config.embeddingWidth]),
    ],
    blocks: Array.from({ length: config.blocks }, (_, at) => sharedBlockParameters(config, at)),
    finish: [],
  }),
  prepare,
  embed: (model, batch) => dense(model, projection, embed(model, batch)),
  block: (model, states, index, masks) =>
    block(model, states, storedIndex(model.config, index), masks),
  finish,
  head: maskedHead({
    dense: 'predictions.dense',
    norm: 'predictions.LayerNorm',
    output: 'predictions.decoder',
    bias: 'predictions.bias',
  }),
};
