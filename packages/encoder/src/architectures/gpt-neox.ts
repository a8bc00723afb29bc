// GPT-NeoX, as in Pythia: a decoder whose rotary positions turn a part of each head, and whose
// attention and feed-forward network usually read the same states.
import type { Tensor } from '@tensorflow/tfjs';
import { z } from 'zod';
import {
  activationKey,
  countKey,
  evenHeadWidth,
  readDecoderKeys,
  type Activation,
  type EncoderConfig,
} from './config.ts';
import type { Family, Initializer } from './family.ts';
import {
  layerNorm,
  linear,
  linearModule,
  lookUp,
  normModule,
  parametersByBlock,
  pieceTable,
  type Module,
} from './modules.ts';
import type { Rotation } from './operations.ts';
import { readRopeKeys, rotaryOf, type Rotary } from './rotary.ts';

interface NeoxConfig extends EncoderConfig {
  activation: Activation;
  initialDeviation: number;
  rotary: Rotary;
  attentionBias: boolean;
  /** Whether the feed-forward network reads the block's input, and not the result of attention. */
  parallel: boolean;
}

const normal = (config: NeoxConfig): Initializer => ({
  kind: 'normal',
  deviation: config.initialDeviation,
});
const pieces = (config: NeoxConfig): Module => pieceTable('embed_in', config, normal(config));
const finalNorm = ({ width }: NeoxConfig): Module => normModule('final_layer_norm', width, true);

type BlockModule =
  'attentionNorm' | 'queryKeyValue' | 'attentionOutput' | 'innerNorm' | 'inner' | 'output';

function blockModules(config: NeoxConfig, index: number): Record<BlockModule, Module> {
  const { width, innerWidth, attentionBias } = config;
  const path = `layers.${index}`;
  const map = (name: string, shape: [number, number], hasBias: boolean): Module =>
    linearModule(`${path}.${name}`, shape, normal(config), hasBias);
  return {
    attentionNorm: normModule(`${path}.input_layernorm`, width, true),
    queryKeyValue: map('attention.query_key_value', [3 * width, width], attentionBias),
    attentionOutput: map('attention.dense', [width, width], attentionBias),
    innerNorm: normModule(`${path}.post_attention_layernorm`, width, true),
    inner: map('mlp.dense_h_to_4h', [innerWidth, width], true),
    output: map('mlp.dense_4h_to_h', [width, innerWidth], true),
  };
}

export const gptNeox: Family<NeoxConfig, { masks: Tensor[]; rotation: Rotation }> = {
  readConfig(file) {
    const keys = file.read({
      num_hidden_layers: countKey(),
      hidden_size: countKey(),
      num_attention_heads: countKey(),
      intermediate_size: countKey(),
      vocab_size: countKey(),
      max_position_embeddings: countKey().default(2048),
      hidden_act: activationKey().default('gelu'),
      layer_norm_eps: z.number().default(1e-5),
      initializer_range: z.number().positive().default(0.02),
      attention_bias: z.boolean().default(true),
      use_parallel_residual: z.boolean().default(true),
      rotary_emb_base: z.number().positive().default(10000),
      rotary_pct: z.number().positive().max(1).default(0.25),
    });
    const rope = { rope_theta: keys.rotary_emb_base, ...readRopeKeys(file) };
    const headWidth = evenHeadWidth(file, keys.hidden_size, keys.num_attention_heads);
    const turned = Math.floor(headWidth * (rope.partial_rotary_factor ?? keys.rotary_pct));
    return {
      architecture: file.architecture,
      blocks: keys.num_hidden_layers,
      width: keys.hidden_size,
      heads: keys.num_attention_heads,
      innerWidth: keys.intermediate_size,
      vocabulary: keys.vocab_size,
      epsilon: keys.layer_norm_eps,
      activation: keys.hidden_act,
      initialDeviation: keys.initializer_range,
      attentionBias: keys.attention_bias,
      parallel: keys.use_parallel_residual,
      ...rotaryOf(file, rope, turned, keys.max_position_embeddings),
      ...readDecoderKeys(file, keys.vocab_size),
    };
  },
  prefixes: ['gpt_neox'],
  // Rounding the queries, keys and values makes much of the error in Pythia's last layer.
  int8: { float32: /query_key_value/ },
  parameters: (config) => ({
    embed: pieces(config),
    blocks: parametersByBlock(config.blocks, (index) => blockModules(config, index)),
    finish: finalNorm(config),
  }),
  prepare: ({ config, ops }, batch) => ({
    masks: ops.windowMasks(batch, { ahead: 0 }),
    rotation: ops.rotation(batch, config.rotary),
  }),
  embed: (model, batch) => lookUp(model, pieces(model.config), batch.pieces),
  block(model, states, index, { masks, rotation }) {
    const { width, heads, activation, parallel } = model.config;
    const { tf, activations, rotate, selfAttention } = model.ops;
    const modules = blockModules(model.config, index);

    const joined = linear(
      model,
      modules.queryKeyValue,
      layerNorm(model, modules.attentionNorm, states),
    );
    // Each head's query, key and value lie side by side.
    const [query, key, value] = tf
      .split(tf.reshape(joined, [-1, (3 * width) / heads]), 3, 1)
      .map((part) => tf.reshape(part, [-1, width]));
    const parts = {
      query: rotate(query!, rotation, heads),
      key: rotate(key!, rotation, heads),
      value: value!,
    };
    const mixed = selfAttention((role) => parts[role], masks, heads);
    const attended = tf.add(states, linear(model, modules.attentionOutput, mixed));

    const normed = layerNorm(model, modules.innerNorm, parallel ? states : attended);
    // [places, innerWidth]
    const inner = activations[activation](linear(model, modules.inner, normed));
    return tf.add(attended, linear(model, modules.output, inner));
  },
  finish: (model, states) => layerNorm(model, finalNorm(model.config), states),
  head: { matrices: ['embed_out.weight', 'lm_head.weight'], tied: false },
};
