import { InputError } from '@mathlens/core/errors';
import { readJson } from '@mathlens/core/stored';
import { z } from 'zod';

const architectures = ['bert', 'roberta', 'xlm-roberta', 'albert', 'distilbert'] as const;
type Architecture = (typeof architectures)[number];

/** Under their names in `transformers`. */
const activations = {
  gelu: 'gelu',
  gelu_python: 'gelu',
  gelu_new: 'geluTanh',
  gelu_fast: 'geluTanh',
  gelu_accurate: 'geluTanh',
  gelu_pytorch_tanh: 'geluTanh',
  quick_gelu: 'quickGelu',
  relu: 'relu',
  silu: 'silu',
  swish: 'silu',
  mish: 'mish',
  tanh: 'tanh',
} as const;
export type Activation = (typeof activations)[keyof typeof activations];

export interface EncoderConfig {
  architecture: Architecture;
  /** There is one more layer than blocks: layer 0 is the embedding output. */
  blocks: number;
  width: number;
  heads: number;
  innerWidth: number;
  vocabulary: number;
  positions: number;
  /** RoBERTa's positions begin after the id of its padding piece. */
  firstPosition: number;
  /** DistilBERT has none. */
  tokenTypes: number;
  epsilon: number;
  /** `gelu` unless said. */
  activation?: Activation;
  /** ALBERT's embeddings have a width of their own, from which a linear map leads to `width`. */
  embeddingWidth?: number;
  /** ALBERT's blocks come in `groups` of `size`. Each group is run several times over. */
  sharing?: { groups: number; size: number };
  /** Whether the position embeddings are fixed sines and cosines. */
  sinusoidal?: boolean;
  /** The id of the padding piece, and the deviation of fresh weights. */
  padding?: number;
  initialDeviation?: number;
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
  initializer_range: z.number().positive().default(0.02),
  hidden_act: z.enum(Object.keys(activations) as (keyof typeof activations)[]).optional(),
  position_embedding_type: z.literal('absolute').optional(),
  is_decoder: z.literal(false).optional(),
  embedding_size: count.default(128),
  num_hidden_groups: count.default(1),
  inner_group_num: count.default(1),
  sinusoidal_pos_embds: z.boolean().default(false),
});
type Fields = z.infer<typeof fileSchema>;

const distilbertKeys: Record<string, string> = {
  num_hidden_layers: 'n_layers',
  hidden_size: 'dim',
  num_attention_heads: 'n_heads',
  intermediate_size: 'hidden_dim',
  hidden_act: 'activation',
};

function architectureOf(content: Record<string, unknown>, name: string): Architecture {
  // Old files name only a class, such as BertForMaskedLM.
  const [modelClass] = [content.architectures].flat();
  const family = String(modelClass ?? '').replace(/(Model|For[A-Z]|LMHead).*/, '');
  const found = content.model_type ?? family.toLowerCase().replace('xlmroberta', 'xlm-roberta');
  const architecture = architectures.find((known) => known === found);
  if (architecture) return architecture;
  const fault = found ? `is a ${String(found)} model` : 'has no model_type in its config.json';
  throw new InputError(`${name} ${fault}. Only these can be run: ${architectures.join(', ')}.`);
}

function fieldsOf(
  content: Record<string, unknown>,
  own: typeof distilbertKeys,
  name: string,
): Fields {
  const renamed = Object.entries(own).map(([key, theirs]) => [
    key,
    content[theirs] ?? content[key],
  ]);
  const { data, error } = fileSchema.safeParse({ ...content, ...Object.fromEntries(renamed) });
  if (error) {
    const { path, message } = error.issues[0]!;
    const key = own[String(path[0])] ?? String(path[0]);
    const found = JSON.stringify(content[key]) ?? 'missing';
    throw new InputError(
      `${name} cannot be run: ${key} in its config.json is ${found}. ${message}.`,
    );
  }
  if (data.hidden_size % data.num_attention_heads !== 0) {
    throw new InputError(
      `${name} cannot be run: its hidden_size is no multiple of its num_attention_heads.`,
    );
  }
  return data;
}

export async function readConfig(path: string, name: string): Promise<EncoderConfig> {
  const content = ((await readJson(path)) ?? {}) as Record<string, unknown>;
  const architecture = architectureOf(content, name);
  const data = fieldsOf(content, architecture === 'distilbert' ? distilbertKeys : {}, name);
  const isRoberta = architecture.endsWith('roberta');
  const padding = data.pad_token_id ?? (isRoberta ? 1 : 0);
  const config: EncoderConfig = {
    architecture,
    blocks: data.num_hidden_layers,
    width: data.hidden_size,
    heads: data.num_attention_heads,
    innerWidth: data.intermediate_size,
    vocabulary: data.vocab_size,
    positions: data.max_position_embeddings,
    firstPosition: isRoberta ? padding + 1 : 0,
    tokenTypes: data.type_vocab_size,
    epsilon: data.layer_norm_eps,
    activation: activations[data.hidden_act ?? (architecture === 'albert' ? 'gelu_new' : 'gelu')],
    padding,
    initialDeviation: data.initializer_range,
  };
  if (architecture === 'distilbert')
    return { ...config, tokenTypes: 0, epsilon: 1e-12, sinusoidal: data.sinusoidal_pos_embds };
  if (architecture !== 'albert') return config;
  return {
    ...config,
    blocks: data.num_hidden_layers * data.inner_group_num,
    embeddingWidth: data.embedding_size,
    sharing: { groups: data.num_hidden_groups, size: data.inner_group_num },
  };
}
