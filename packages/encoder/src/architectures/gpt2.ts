// GPT-2: a decoder with learned positions, and a LayerNorm before attention and the feed-forward network.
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
  conv1d,
  conv1dModule,
  layerNorm,
  lookUp,
  normModule,
  parametersByBlock,
  pieceTable,
  type Module,
} from './modules.ts';

interface Gpt2Config extends EncoderConfig {
  activation: Activation;
  initialDeviation: number;
  /** Whether attention scores are divided by the root of a head's width. */
  scalesByWidth: boolean;
  /** Whether they are divided by the block's number, counted from 1. */
  scalesByDepth: boolean;
}

/** Its own name for each of the usual config keys. */
const aliases = {
  num_hidden_layers: 'n_layer',
  hidden_size: 'n_embd',
  num_attention_heads: 'n_head',
  max_position_embeddings: 'n_positions',
};

function outerModules(config: Gpt2Config): Record<'pieces' | 'positions' | 'finalNorm', Module> {
  const initializer: Initializer = { kind: 'normal', deviation: config.initialDeviation };
  return {
    pieces: pieceTable('wte', config, initializer),
    positions: [{ name: 'wpe.weight', shape: [config.positions, config.width], initializer }],
    finalNorm: normModule('ln_f', config.width, true),
  };
}

type BlockModule =
  'attentionNorm' | 'queryKeyValue' | 'attentionOutput' | 'innerNorm' | 'inner' | 'output';

function blockModules(config: Gpt2Config, index: number): Record<BlockModule, Module> {
  const { blocks, width, innerWidth, initialDeviation: deviation } = config;
  const normal: Initializer = { kind: 'normal', deviation };
  // What is added to the residual stream starts smaller, the more such terms there are.
  const residual: Initializer = { kind: 'normal', deviation: deviation / Math.sqrt(2 * blocks) };
  const path = `h.${index}`;
  return {
    attentionNorm: normModule(`${path}.ln_1`, width, true),
    queryKeyValue: conv1dModule(`${path}.attn.c_attn`, [width, 3 * width], normal),
    attentionOutput: conv1dModule(`${path}.attn.c_proj`, [width, width], residual),
    innerNorm: normModule(`${path}.ln_2`, width, true),
    inner: conv1dModule(`${path}.mlp.c_fc`, [width, innerWidth], normal),
    output: conv1dModule(`${path}.mlp.c_proj`, [innerWidth, width], residual),
  };
}

export const gpt2: Family<Gpt2Config, Tensor[]> = {
  readConfig(file) {
    const keys = file.read(
      {
        num_hidden_layers: countKey(),
        hidden_size: countKey(),
        num_attention_heads: countKey(),
        vocab_size: countKey(),
        max_position_embeddings: countKey().default(1024),
        n_inner: countKey().nullish(),
        activation_function: activationKey().default('geluTanh'),
        layer_norm_epsilon: z.number().default(1e-5),
        initializer_range: z.number().positive().default(0.02),
        scale_attn_weights: z.boolean().default(true),
        scale_attn_by_inverse_layer_idx: z.boolean().default(false),
      },
      aliases,
    );
    evenHeadWidth(file, keys.hidden_size, keys.num_attention_heads);
    return {
      architecture: file.architecture,
      blocks: keys.num_hidden_layers,
      width: keys.hidden_size,
      heads: keys.num_attention_heads,
      innerWidth: keys.n_inner ?? 4 * keys.hidden_size,
      vocabulary: keys.vocab_size,
      positions: keys.max_position_embeddings,
      epsilon: keys.layer_norm_epsilon,
      activation: keys.activation_function,
      initialDeviation: keys.initializer_range,
      scalesByWidth: keys.scale_attn_weights,
      scalesByDepth: keys.scale_attn_by_inverse_layer_idx,
      ...readDecoderKeys(file, keys.vocab_size),
    };
  },
  prefixes: ['transformer'],
  inputsFirst: true,
  parameters(config) {
    const { pieces, positions, finalNorm } = outerModules(config);
    const blocks = parametersByBlock(config.blocks, (index) => blockModules(config, index));
    return { embed: [...pieces, ...positions], blocks, finish: finalNorm };
  },
  prepare: ({ ops }, batch) => ops.windowMasks(batch, { ahead: 0 }),
  embed(model, batch) {
    const { pieces, positions } = outerModules(model.config);
    return model.ops.tf.add(
      lookUp(model, pieces, batch.pieces),
      lookUp(model, positions, batch.positions),
    );
  },
  block(model, states, index, masks) {
    const { width, heads, activation, scalesByWidth, scalesByDepth } = model.config;
    const { tf, activations, selfAttention } = model.ops;
    const modules = blockModules(model.config, index);

    const joined = conv1d(
      model,
      modules.queryKeyValue,
      layerNorm(model, modules.attentionNorm, states),
    );
    const [query, key, value] = tf.split(joined, 3, 1) as [Tensor, Tensor, Tensor];
    const scale = (scalesByWidth ? Math.sqrt(heads / width) : 1) / (scalesByDepth ? index + 1 : 1);
    const mixed = selfAttention((role) => ({ query, key, value })[role], masks, heads, scale);
    const attended = tf.add(states, conv1d(model, modules.attentionOutput, mixed));

    // [places, innerWidth]
    const inner = conv1d(model, modules.inner, layerNorm(model, modules.innerNorm, attended));
    return tf.add(attended, conv1d(model, modules.output, activations[activation](inner)));
  },
  finish: (model, states) => layerNorm(model, outerModules(model.config).finalNorm, states),
  head: { matrices: ['lm_head.weight'], tied: true },
};
