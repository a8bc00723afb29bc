// BERT. All of its parts are in bert-like.ts, since the families derived from it use them too.
import {
  block,
  blockParameters,
  embed,
  embeddingParameters,
  finish,
  maskedHead,
  prefixes,
  prepare,
  readBertConfig,
} from './bert-like.ts';
import type { Family } from './family.ts';

export const bert: Family = {
  readConfig: readBertConfig,
  prefixes,
  // Its large channels are in what the norms give.
  int8: { unmixed: /output\.dense/ },
  parameters: (config) => ({
    embed: embeddingParameters(config),
    blocks: Array.from({ length: config.blocks }, (_, index) => blockParameters(config, index)),
    finish: [],
  }),
  prepare,
  embed,
  block,
  finish,
  head: maskedHead({
    dense: 'cls.predictions.transform.dense',
    norm: 'cls.predictions.transform.LayerNorm',
    output: 'cls.predictions.decoder',
    bias: 'cls.predictions.bias',
  }),
};
