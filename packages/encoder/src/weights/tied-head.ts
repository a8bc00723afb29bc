// A language-model head may share its matrix with the embeddings, which is then saved under either name.
import { readJson } from '@mathlens/core/stored';
import type { EncoderConfig } from '../architectures/config.ts';
import type { ModelFiles } from '../hub/model-files.ts';

const headNames = [
  'cls.predictions.decoder.weight', // BERT
  'lm_head.decoder.weight', // RoBERTa, MPNet
  'predictions.decoder.weight', // ALBERT
  'vocab_projector.weight', // DistilBERT
  'decoder.weight', // ModernBERT
  'lm_head.weight', // GPT-2, the Llama kind
  'embed_out.weight', // GPT-NeoX
];

/** The names of a head that may stand in for the table of pieces. None unless the two are tied. */
export async function tiedHeads(files: ModelFiles, config: EncoderConfig): Promise<string[]> {
  const path = (await files.find('config.json'))!;
  const { tie_word_embeddings: stated } = (await readJson(path)) as Record<string, unknown>;
  const isTiedByDefault = !config.causal || config.architecture === 'gpt2';
  return (stated ?? isTiedByDefault) ? headNames : [];
}
