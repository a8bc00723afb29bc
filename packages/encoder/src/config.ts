import { InputError } from '@mathlens/compute/errors';
import { readJson } from '@mathlens/compute/stored';
import { z } from 'zod';

export interface EncoderConfig {
  architecture: 'bert' | 'roberta';
  /** There is one more layer than blocks: layer 0 is the embedding output. */
  blocks: number;
  width: number;
  heads: number;
  innerWidth: number;
  vocabulary: number;
  positions: number;
  /** RoBERTa's positions begin after the id of its padding piece. */
  firstPosition: number;
  tokenTypes: number;
  epsilon: number;
}

const count = z.number().int().positive();
const fileSchema = z.object({
  num_hidden_layers: count,
  hidden_size: count,
  num_attention_heads: count,
  intermediate_size: count,
  vocab_size: count,
  max_position_embeddings: count.default(512),
  type_vocab_size: count.default(2),
  pad_token_id: z.number().int().nonnegative().nullish(),
  layer_norm_eps: z.number().default(1e-12),
  hidden_act: z.literal('gelu').optional(),
  position_embedding_type: z.literal('absolute').optional(),
  is_decoder: z.literal(false).optional(),
});

export async function readConfig(path: string, name: string): Promise<EncoderConfig> {
  const content = ((await readJson(path)) ?? {}) as Record<string, unknown>;
  const architecture = content.model_type;
  if (architecture !== 'bert' && architecture !== 'roberta') {
    const found = architecture
      ? `is a ${String(architecture)} model`
      : 'has no model_type in its config.json';
    throw new InputError(`${name} ${found}. Only bert and roberta models can be run.`);
  }
  const { data, error } = fileSchema.safeParse(content);
  if (error) {
    const {
      path: [key],
      message,
    } = error.issues[0]!;
    const found = JSON.stringify(content[String(key)]) ?? 'missing';
    throw new InputError(
      `${name} cannot be run: ${String(key)} in its config.json is ${found}. ${message}.`,
    );
  }
  if (data.hidden_size % data.num_attention_heads !== 0) {
    throw new InputError(
      `${name} cannot be run: its hidden_size is no multiple of its num_attention_heads.`,
    );
  }
  return {
    architecture,
    blocks: data.num_hidden_layers,
    width: data.hidden_size,
    heads: data.num_attention_heads,
    innerWidth: data.intermediate_size,
    vocabulary: data.vocab_size,
    positions: data.max_position_embeddings,
    firstPosition: architecture === 'roberta' ? (data.pad_token_id ?? 1) + 1 : 0,
    tokenTypes: data.type_vocab_size,
    epsilon: data.layer_norm_eps,
  };
}
