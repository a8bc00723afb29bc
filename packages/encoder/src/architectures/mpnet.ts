// MPNet: RoBERTa without token types, whose attention also has a learned bias for each distance.
import type { Tensor } from '@tensorflow/tfjs';
import { z } from 'zod';
import {
  block,
  blockModules,
  blockParameters,
  embed,
  embeddingParameters,
  finish,
  normal,
  readBertConfig,
  type StoredBlock,
} from './bert-like.ts';
import type { EncoderConfig } from './config.ts';
import type { Family, Parameter } from './family.ts';
import { robertaHead } from './roberta.ts';

const modules: StoredBlock['modules'] = {
  ...blockModules,
  query: 'attention.attn.q',
  key: 'attention.attn.k',
  value: 'attention.attn.v',
  attentionOutput: 'attention.attn.o',
  attentionNorm: 'attention.LayerNorm',
};

// `transformers` fixes these, whatever the config.json says.
const padding = 1;
const biasRows = 32;
const farthest = 128;

/** Shared by all blocks. */
const biasTable = (config: EncoderConfig): Parameter => ({
  name: 'encoder.relative_attention_bias.weight',
  shape: [biasRows, config.heads],
  initializer: normal(config),
});

/**
 * The table's row for a key that lies `distance` behind the query. Each side has 16: one for each
 * distance below 8, and from there on two for each doubling.
 */
function biasRow(distance: number): number {
  const size = Math.abs(distance);
  const row = size < 8 ? size : Math.min(15, 8 + Math.floor(2 * Math.log2(size / 8)));
  return distance < 0 ? 16 + row : row;
}

export const mpnet: Family<EncoderConfig, Tensor[]> = {
  readConfig(file) {
    file.read({ relative_attention_num_buckets: z.literal(biasRows).optional() });
    return { ...readBertConfig(file), tokenTypes: 0, padding, firstPosition: padding + 1 };
  },
  prefixes: ['mpnet'],
  parameters: (config) => ({
    embed: embeddingParameters(config, normal(config, padding)),
    blocks: Array.from({ length: config.blocks }, (_, index) => [
      biasTable(config),
      ...blockParameters(config, index, { path: `encoder.layer.${index}`, modules }),
    ]),
    finish: [],
  }),
  // The biases join the masks, so that a block adds both at once.
  prepare({ config, ops, weight }, batch) {
    const { tf } = ops;
    const rows = Array.from({ length: 2 * farthest + 1 }, (_, at) => biasRow(at - farthest));
    // [distance + farthest, heads]
    const byDistance = tf.gather(weight(biasTable(config).name), tf.tensor1d(rows, 'int32'));
    return ops.distances(batch).map((distance, at) => {
      const segments = batch.segments[at]!;
      const clamped = tf.minimum(tf.relu(tf.add(distance, farthest)), 2 * farthest);
      const biases = tf.gather(byDistance, tf.cast(tf.reshape(clamped, [-1]), 'int32'));
      // [rows, query, key, heads]
      const byPair = tf.reshape(biases, [...segments.shape, -1, config.heads]);
      return tf.add(tf.transpose(byPair, [0, 3, 1, 2]), ops.segmentMask(segments));
    });
  },
  embed,
  block,
  finish,
  head: robertaHead,
};
