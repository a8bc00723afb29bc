// ModernBERT: an encoder with rotary positions, norms before each step and a gated feed-forward
// network. Most of its blocks attend only within a window, and those turn at frequencies of their own.
import type { Tensor } from '@tensorflow/tfjs';
import { z } from 'zod';
import {
  activationKey,
  countKey,
  evenHeadWidth,
  layerTypesKey,
  type Activation,
  type ConfigFile,
  type EncoderConfig,
} from './config.ts';
import type { Family, Initializer } from './family.ts';
import {
  denseAndNorm,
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
import { refusePartialRotation, ropeKey, rotaryOf, type RopeKeys, type Rotary } from './rotary.ts';

type Reach = 'global' | 'local';

interface ModernBertConfig extends EncoderConfig {
  activation: Activation;
  initialDeviation: number;
  /** How many deviations from 0 an untrained weight may lie. */
  initialCutoff: number;
  biases: { norm: boolean; attention: boolean; feedForward: boolean };
  /** One for each block. */
  reaches: Reach[];
  /** How many pieces a local block sees to each side. */
  radius: number;
  rotaries: Record<Reach, Rotary>;
}

function readReaches(file: ConfigFile, blocks: number): Reach[] {
  const { layer_types: types, global_attn_every_n_layers: period } = file.read({
    layer_types: layerTypesKey(blocks),
    global_attn_every_n_layers: countKey().default(3),
  });
  const isGlobal = (index: number): boolean =>
    types ? types[index] === 'full_attention' : index % period === 0;
  return Array.from({ length: blocks }, (_, index) => (isGlobal(index) ? 'global' : 'local'));
}

function readRotaries(
  file: ConfigFile,
  headWidth: number,
): Pick<ModernBertConfig, 'rotaries' | 'positions'> {
  const keys = file.read({
    max_position_embeddings: countKey().default(8192),
    global_rope_theta: z.number().positive().default(160000),
    local_rope_theta: z.number().positive().default(10000),
    rope_scaling: ropeKey.nullish(),
    rope_parameters: z
      .strictObject({ full_attention: ropeKey.nullish(), sliding_attention: ropeKey.nullish() })
      .nullish(),
  });
  function read(theta: number, own?: RopeKeys | null): ReturnType<typeof rotaryOf> {
    const rope = { rope_theta: theta, ...own, ...keys.rope_scaling };
    refusePartialRotation(file, rope);
    return rotaryOf(file, rope, headWidth, keys.max_position_embeddings);
  }
  const global = read(keys.global_rope_theta, keys.rope_parameters?.full_attention);
  const local = read(keys.local_rope_theta, keys.rope_parameters?.sliding_attention);
  return {
    rotaries: { global: global.rotary, local: local.rotary },
    positions: Math.min(global.positions, local.positions),
  };
}

function truncated(
  { initialDeviation, initialCutoff }: ModernBertConfig,
  divisor = 1,
): Initializer {
  return { kind: 'normal', deviation: initialDeviation / divisor, cutoff: initialCutoff };
}

function outerModules(
  config: ModernBertConfig,
): Record<'pieces' | 'firstNorm' | 'finalNorm', Module> {
  return {
    pieces: pieceTable('embeddings.tok_embeddings', config, truncated(config)),
    firstNorm: normModule('embeddings.norm', config.width, config.biases.norm),
    finalNorm: normModule('final_norm', config.width, config.biases.norm),
  };
}

type BlockModules = Record<
  'queryKeyValue' | 'attentionOutput' | 'innerNorm' | 'gateAndInner' | 'output',
  Module
> & { attentionNorm?: Module };

function blockModules(config: ModernBertConfig, index: number): BlockModules {
  const { blocks, width, innerWidth, biases } = config;
  const [normal, residual] = [truncated(config), truncated(config, Math.sqrt(2 * blocks))];
  const path = `layers.${index}`;
  return {
    // The first block reads embeddings that were just normalised.
    ...(index > 0 && { attentionNorm: normModule(`${path}.attn_norm`, width, biases.norm) }),
    queryKeyValue: linearModule(`${path}.attn.Wqkv`, [3 * width, width], normal, biases.attention),
    attentionOutput: linearModule(`${path}.attn.Wo`, [width, width], residual, biases.attention),
    innerNorm: normModule(`${path}.mlp_norm`, width, biases.norm),
    gateAndInner: linearModule(
      `${path}.mlp.Wi`,
      [2 * innerWidth, width],
      normal,
      biases.feedForward,
    ),
    output: linearModule(`${path}.mlp.Wo`, [width, innerWidth], residual, biases.feedForward),
  };
}

export const modernbert: Family<
  ModernBertConfig,
  Record<Reach, { masks: Tensor[]; rotation: Rotation }>
> = {
  readConfig(file) {
    const flag = z.boolean().default(false);
    const keys = file.read({
      num_hidden_layers: countKey(),
      hidden_size: countKey(),
      num_attention_heads: countKey(),
      intermediate_size: countKey(),
      vocab_size: countKey(),
      hidden_activation: activationKey().default('gelu'),
      norm_eps: z.number().default(1e-5),
      initializer_range: z.number().positive().default(0.02),
      initializer_cutoff_factor: z.number().positive().nullable().default(2),
      norm_bias: flag,
      attention_bias: flag,
      mlp_bias: flag,
      local_attention: countKey().default(128),
      sliding_window: countKey().optional(),
      is_causal: z.literal(false).nullish(),
    });
    return {
      architecture: file.architecture,
      blocks: keys.num_hidden_layers,
      width: keys.hidden_size,
      heads: keys.num_attention_heads,
      innerWidth: keys.intermediate_size,
      vocabulary: keys.vocab_size,
      firstPosition: 0,
      tokenTypes: 0,
      epsilon: keys.norm_eps,
      activation: keys.hidden_activation,
      initialDeviation: keys.initializer_range,
      initialCutoff: keys.initializer_cutoff_factor ?? 3,
      biases: { norm: keys.norm_bias, attention: keys.attention_bias, feedForward: keys.mlp_bias },
      reaches: readReaches(file, keys.num_hidden_layers),
      radius: keys.sliding_window ?? Math.floor(keys.local_attention / 2),
      ...readRotaries(file, evenHeadWidth(file, keys.hidden_size, keys.num_attention_heads)),
    };
  },
  prefixes: ['model'],
  parameters(config) {
    const { pieces, firstNorm, finalNorm } = outerModules(config);
    const blocks = parametersByBlock(config.blocks, (index) => blockModules(config, index));
    return { embed: [...pieces, ...firstNorm], blocks, finish: finalNorm };
  },
  prepare: ({ config: { radius, rotaries }, ops }, batch) => ({
    global: {
      masks: batch.segments.map(ops.segmentMask),
      rotation: ops.rotation(batch, rotaries.global),
    },
    local: {
      masks: ops.windowMasks(batch, { behind: radius, ahead: radius }),
      rotation: ops.rotation(batch, rotaries.local),
    },
  }),
  embed(model, batch) {
    const { pieces, firstNorm } = outerModules(model.config);
    return layerNorm(model, firstNorm, lookUp(model, pieces, batch.pieces));
  },
  block(model, states, index, shared) {
    const { heads, activation, reaches } = model.config;
    const { tf, activations, rotate, selfAttention } = model.ops;
    const modules = blockModules(model.config, index);
    const { masks, rotation } = shared[reaches[index]!];

    const input = modules.attentionNorm ? layerNorm(model, modules.attentionNorm, states) : states;
    const [query, key, value] = tf.split(linear(model, modules.queryKeyValue, input), 3, 1);
    const parts = {
      query: rotate(query!, rotation, heads),
      key: rotate(key!, rotation, heads),
      value: value!,
    };
    const mixed = selfAttention((role) => parts[role], masks, heads);
    const attended = tf.add(states, linear(model, modules.attentionOutput, mixed));

    const normed = layerNorm(model, modules.innerNorm, attended);
    // Each [places, innerWidth]
    const [gate, inner] = tf.split(linear(model, modules.gateAndInner, normed), 2, 1);
    const gated = tf.mul(activations[activation](gate!), inner!);
    return tf.add(attended, linear(model, modules.output, gated));
  },
  finish: (model, states) => layerNorm(model, outerModules(model.config).finalNorm, states),
  head: {
    matrices: ['decoder.weight'],
    biases: ['decoder.bias'],
    tied: true,
    readTransform(file, config) {
      const { width, biases } = config;
      const keys = file.read({
        classifier_bias: z.boolean().default(false),
        classifier_activation: activationKey().default('gelu'),
      });
      return denseAndNorm(
        linearModule('head.dense', [width, width], truncated(config), keys.classifier_bias),
        keys.classifier_activation,
        normModule('head.norm', width, biases.norm),
      );
    },
  },
};
