// Llama, Mistral, Qwen2 and Qwen3: decoders with rotary positions, grouped keys, RMSNorm and a gated
// feed-forward network. They differ in their biases, windows, defaults and norms of heads.
import type { Tensor } from '@tensorflow/tfjs';
import { z } from 'zod';
import {
  activationKey,
  countKey,
  layerTypesKey,
  pieceKey,
  readDecoderKeys,
  type Activation,
  type ConfigFile,
  type EncoderConfig,
} from './config.ts';
import type { Family, Model } from './family.ts';
import {
  linear,
  linearModule,
  lookUp,
  normModule,
  parametersByBlock,
  pieceTable,
  rmsNorm,
  type Module,
} from './modules.ts';
import type { Rotation } from './operations.ts';
import { readRopeKeys, refusePartialRotation, rotaryOf, type Rotary } from './rotary.ts';

/** How many pieces a piece sees, itself included, or `null` for all that came before. */
type Window = number | null;

interface LlamaConfig extends EncoderConfig {
  activation: Activation;
  initialDeviation: number;
  /** The heads of keys and values. Each serves a group of the queries' heads. */
  keyHeads: number;
  headWidth: number;
  rotary: Rotary;
  biases: { queryKeyValue: boolean; attentionOutput: boolean; feedForward: boolean };
  /** Whether each head's queries and keys are normalised. */
  headNorms: boolean;
  /** One for each block. */
  windows: Window[];
}

interface Shared {
  masks: Map<Window, Tensor[]>;
  rotation: Rotation;
}

/** What `transformers` takes for a key that the config.json leaves out. */
interface Defaults {
  positions: number;
  keyHeads?: number;
  headWidth?: number;
}

const flag = z.boolean().default(false);
const noBiases = { queryKeyValue: false, attentionOutput: false, feedForward: false };

/** The config without biases, windows and norms of heads, which each family reads for itself. */
function readPlainConfig(file: ConfigFile, defaults: Defaults): LlamaConfig {
  const keys = file.read({
    num_hidden_layers: countKey(),
    hidden_size: countKey(),
    num_attention_heads: countKey(),
    intermediate_size: countKey(),
    vocab_size: countKey(),
    num_key_value_heads: countKey()
      .nullable()
      .default(defaults.keyHeads ?? null),
    head_dim: countKey()
      .nullable()
      .default(defaults.headWidth ?? null),
    max_position_embeddings: countKey().default(defaults.positions),
    hidden_act: activationKey().default('silu'),
    rms_norm_eps: z.number().default(1e-6),
    initializer_range: z.number().positive().default(0.02),
    rope_theta: z.number().positive().default(10000),
    pad_token_id: pieceKey(),
  });
  const { num_attention_heads: heads, vocab_size: vocabulary, pad_token_id: padding } = keys;
  const keyHeads = keys.num_key_value_heads ?? heads;
  if (heads % keyHeads !== 0)
    throw file.refusal('its num_attention_heads is no multiple of its num_key_value_heads');
  const headWidth = keys.head_dim ?? Math.floor(keys.hidden_size / heads);
  const rope = { rope_theta: keys.rope_theta, ...readRopeKeys(file) };
  refusePartialRotation(file, rope);
  return {
    architecture: file.architecture,
    blocks: keys.num_hidden_layers,
    width: keys.hidden_size,
    heads,
    keyHeads,
    headWidth,
    innerWidth: keys.intermediate_size,
    vocabulary,
    epsilon: keys.rms_norm_eps,
    activation: keys.hidden_act,
    initialDeviation: keys.initializer_range,
    // PyTorch counts a negative id from the end.
    ...(typeof padding === 'number' && { padding: padding < 0 ? vocabulary + padding : padding }),
    biases: noBiases,
    headNorms: false,
    windows: new Array<Window>(keys.num_hidden_layers).fill(null),
    ...rotaryOf(file, rope, headWidth, keys.max_position_embeddings),
    ...readDecoderKeys(file, vocabulary),
  };
}

/** The blocks that `layer_types` names have a window, or else those from `firstSliding` on. */
function readWindows(file: ConfigFile, blocks: number, firstSliding: number): Window[] {
  const { sliding_window: window, layer_types: types } = file.read({
    sliding_window: countKey().nullable().default(4096),
    layer_types: layerTypesKey(blocks),
  });
  const slides = (index: number): boolean =>
    types ? types[index] === 'sliding_attention' : index >= firstSliding;
  return Array.from({ length: blocks }, (_, index) => (slides(index) ? window : null));
}

function readQwenConfig(file: ConfigFile, headWidth?: number): LlamaConfig {
  const config = readPlainConfig(file, { positions: 32768, keyHeads: 32, headWidth });
  const keys = file.read({
    use_sliding_window: flag,
    max_window_layers: z.number().int().default(28),
  });
  const windows = readWindows(file, config.blocks, keys.max_window_layers);
  return keys.use_sliding_window ? { ...config, windows } : config;
}

function pieces(config: LlamaConfig): Module {
  const { initialDeviation: deviation, padding: zeroRow } = config;
  return pieceTable('embed_tokens', config, { kind: 'normal', deviation, zeroRow });
}

const finalNorm = ({ width }: LlamaConfig): Module => normModule('norm', width, false);

type BlockModules = Record<
  | 'attentionNorm'
  | 'query'
  | 'key'
  | 'value'
  | 'attentionOutput'
  | 'innerNorm'
  | 'gate'
  | 'inner'
  | 'output',
  Module
> &
  Partial<Record<'queryNorm' | 'keyNorm', Module>>;

function blockModules(config: LlamaConfig, index: number): BlockModules {
  const {
    width,
    innerWidth,
    heads,
    keyHeads,
    headWidth,
    biases,
    initialDeviation: deviation,
  } = config;
  const norm = (name: string, size: number): Module =>
    normModule(`layers.${index}.${name}`, size, false);
  const map = (name: string, shape: [number, number], hasBias: boolean): Module =>
    linearModule(`layers.${index}.${name}`, shape, { kind: 'normal', deviation }, hasBias);
  return {
    attentionNorm: norm('input_layernorm', width),
    query: map('self_attn.q_proj', [heads * headWidth, width], biases.queryKeyValue),
    key: map('self_attn.k_proj', [keyHeads * headWidth, width], biases.queryKeyValue),
    value: map('self_attn.v_proj', [keyHeads * headWidth, width], biases.queryKeyValue),
    ...(config.headNorms && {
      queryNorm: norm('self_attn.q_norm', headWidth),
      keyNorm: norm('self_attn.k_norm', headWidth),
    }),
    attentionOutput: map('self_attn.o_proj', [width, heads * headWidth], biases.attentionOutput),
    innerNorm: norm('post_attention_layernorm', width),
    gate: map('mlp.gate_proj', [innerWidth, width], biases.feedForward),
    inner: map('mlp.up_proj', [innerWidth, width], biases.feedForward),
    output: map('mlp.down_proj', [width, innerWidth], biases.feedForward),
  };
}

function block(
  model: Model<LlamaConfig>,
  states: Tensor,
  index: number,
  { masks, rotation }: Shared,
): Tensor {
  const { heads, headWidth, activation, windows } = model.config;
  const { tf, activations, rotate, selfAttention } = model.ops;
  const modules = blockModules(model.config, index);

  const input = rmsNorm(model, modules.attentionNorm, states);
  function project(role: 'query' | 'key' | 'value'): Tensor {
    // [places, its heads × headWidth]
    let x = linear(model, modules[role], input);
    if (role === 'value') return x;
    const norm = modules[`${role}Norm`];
    if (norm) x = tf.reshape(rmsNorm(model, norm, tf.reshape(x, [-1, headWidth])), x.shape);
    return rotate(x, rotation, x.shape[1]! / headWidth);
  }
  const mixed = selfAttention(project, masks.get(windows[index] ?? null)!, heads);
  const attended = tf.add(states, linear(model, modules.attentionOutput, mixed));

  const normed = rmsNorm(model, modules.innerNorm, attended);
  // [places, innerWidth]
  const gate = activations[activation](linear(model, modules.gate, normed));
  const inner = tf.mul(gate, linear(model, modules.inner, normed));
  return tf.add(attended, linear(model, modules.output, inner));
}

export const llama: Family<LlamaConfig, Shared> = {
  readConfig(file) {
    const config = readPlainConfig(file, { positions: 2048 });
    const { attention_bias: bias, mlp_bias: feedForward } = file.read({
      attention_bias: flag,
      mlp_bias: flag,
    });
    return { ...config, biases: { queryKeyValue: bias, attentionOutput: bias, feedForward } };
  },
  // The head for question answering says `transformer`.
  prefixes: ['model', 'transformer'],
  parameters: (config) => ({
    embed: pieces(config),
    blocks: parametersByBlock(config.blocks, (index) => blockModules(config, index)),
    finish: finalNorm(config),
  }),
  prepare({ config, ops }, batch) {
    const masksFor = (window: Window): Tensor[] =>
      ops.windowMasks(batch, { behind: (window ?? Infinity) - 1, ahead: 0 });
    return {
      masks: new Map([...new Set(config.windows)].map((window) => [window, masksFor(window)])),
      rotation: ops.rotation(batch, config.rotary),
    };
  },
  embed: (model, batch) => lookUp(model, pieces(model.config), batch.pieces),
  block,
  finish: (model, states) => rmsNorm(model, finalNorm(model.config), states),
  head: { matrices: ['lm_head.weight'], tied: false },
};

export const mistral: typeof llama = {
  ...llama,
  readConfig(file) {
    const config = readPlainConfig(file, { positions: 131072, keyHeads: 8 });
    return { ...config, windows: readWindows(file, config.blocks, 0) };
  },
};

export const qwen2: typeof llama = {
  ...llama,
  readConfig: (file) => ({ ...readQwenConfig(file), biases: { ...noBiases, queryKeyValue: true } }),
};

export const qwen3: typeof llama = {
  ...llama,
  readConfig(file) {
    const { attention_bias: bias } = file.read({ attention_bias: flag });
    const biases = { ...noBiases, queryKeyValue: bias, attentionOutput: bias };
    return { ...readQwenConfig(file, 128), biases, headNorms: true };
  },
};
