// The settings that every family has, and the means to read them from a config.json.
import { InputError } from '@mathlens/core/errors';
import { z } from 'zod';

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
type ActivationName = keyof typeof activations;
export type Activation = (typeof activations)[ActivationName];

/** A family with further settings extends this in its own file. */
export interface EncoderConfig {
  /** The `model_type`, which names the family. */
  architecture: string;
  /** There is one more layer than blocks: layer 0 is the embedding output. */
  blocks: number;
  width: number;
  heads: number;
  /** The width inside a block's feed-forward network. */
  innerWidth: number;
  vocabulary: number;
  positions: number;
  /** The position of a text's first piece. A text has at most `positions - firstPosition` pieces. */
  firstPosition: number;
  /** The number of token type embeddings, or 0. */
  tokenTypes: number;
  /** What the norms add to the variance. */
  epsilon: number;
  /** `gelu` unless said. */
  activation?: Activation;
  /** The embeddings' own width, where a linear map leads from it to `width`. */
  embeddingWidth?: number;
  /** Where blocks share weights: they come in `groups` of `size`, and each group runs repeatedly. */
  sharing?: { groups: number; size: number };
  /** Whether the position embeddings are fixed sines and cosines. */
  sinusoidal?: boolean;
  /** The id of the padding piece. */
  padding?: number;
  /** The standard deviation of untrained weights. */
  initialDeviation?: number;
  /** Whether it is a decoder, in which a piece sees only those before it. */
  causal?: true;
  /** The id of the piece that a decoder's text begins with: `bos_token_id`, or else `eos_token_id`. */
  startPiece?: number;
}

/** The schema of a key that counts something. */
export const countKey = (): z.ZodNumber => z.number().int().positive();

/** The schema of a key that names an activation function. */
export const activationKey = (): z.ZodType<Activation, ActivationName> =>
  z.enum(Object.keys(activations) as ActivationName[]).transform((name) => activations[name]);

/** The schema of a key that gives the id of a special piece. */
export const pieceKey = (): z.ZodOptional<z.ZodNullable<z.ZodNumber>> => z.number().int().nullish();

/** The schema of `layer_types`, which says of each block whether its attention has a window. */
export const layerTypesKey = (blocks: number): z.ZodType<string[] | null | undefined> =>
  z
    .array(z.enum(['full_attention', 'sliding_attention']))
    .length(blocks)
    .nullish();

/** A config.json, as a family reads it. */
export interface ConfigFile {
  architecture: string;
  /**
   * The values of these keys, or an error that names the first wrong one. `aliases` gives the
   * family's own name for a key, which is looked for first.
   */
  read<Keys extends z.ZodRawShape>(
    keys: Keys,
    aliases?: Record<string, string>,
  ): z.output<z.ZodObject<Keys>>;
  /** The error for a model that cannot be run, for this reason. */
  refusal(reason: string): InputError;
}

/** What every decoder's config has. */
export function readDecoderKeys(
  file: ConfigFile,
  vocabulary: number,
): Pick<EncoderConfig, 'causal' | 'startPiece' | 'firstPosition' | 'tokenTypes'> {
  const keys = file.read({
    bos_token_id: pieceKey(),
    eos_token_id: z.union([pieceKey(), z.array(z.number().int())]),
    is_causal: z.literal(true).nullish(),
  });
  // A model with a vocabulary of its own often keeps its class's default ids, which lie outside it.
  const startPiece = [keys.bos_token_id, keys.eos_token_id]
    .flat()
    .find((id): id is number => typeof id === 'number' && id >= 0 && id < vocabulary);
  const start = startPiece !== undefined && { startPiece };
  return { causal: true, ...start, firstPosition: 0, tokenTypes: 0 };
}

/** The width of each head, where the heads divide the model's width among them. */
export function evenHeadWidth(file: ConfigFile, width: number, heads: number): number {
  if (width % heads === 0) return width / heads;
  throw file.refusal('its hidden_size is no multiple of its num_attention_heads');
}

export function configFile(
  content: Record<string, unknown>,
  architecture: string,
  modelName: string,
): ConfigFile {
  const refusal = (reason: string): InputError =>
    new InputError(`${modelName} cannot be run: ${reason}.`);
  return {
    architecture,
    refusal,
    read(keys, aliases = {}) {
      const aliased = Object.entries(aliases).map(([key, own]) => [
        key,
        content[own] ?? content[key],
      ]);
      const result = z.object(keys).safeParse({ ...content, ...Object.fromEntries(aliased) });
      if (result.success) return result.data;
      const { path, message } = result.error.issues[0]!;
      const key = aliases[String(path[0])] ?? String(path[0]);
      const found = JSON.stringify(content[key]) ?? 'missing';
      throw refusal(`${key} in its config.json is ${found}. ${message}`);
    },
  };
}
