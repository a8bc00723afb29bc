// RoBERTa and XLM-RoBERTa: BERT, with positions that begin after the id of the padding piece.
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
} from './bert-like.ts';
import type { Family } from './family.ts';

export const robertaHead: ReturnType<typeof maskedHead> = maskedHead(
  {
    dense: 'lm_head.dense',
    norm: 'lm_head.layer_norm',
    output: 'lm_head.decoder',
    bias: 'lm_head.bias',
  },
  'gelu',
);

export const roberta: Family = {
  readConfig(file) {
    const config = readBertConfig(file, { defaultPadding: 1 });
    return { ...config, firstPosition: config.padding + 1 };
  },
  prefixes,
  parameters: (config) => ({
    // Padding has a position of its own, whose embedding starts at zero.
    embed: embeddingParameters(config, normal(config, config.padding)),
    blocks: Array.from({ length: config.blocks }, (_, index) => blockParameters(config, index)),
    finish: [],
  }),
  prepare,
  embed,
  block,
  finish,
  head: robertaHead,
};
