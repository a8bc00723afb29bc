// What BERT shares with the families derived from it: learned absolute positions, attention in both
// directions, and a LayerNorm after each residual sum.
//
// The store's keys hash these families' configs, their parameters' names and their traced graphs.
// So the order of keys, parameters and operations here is fixed, and all use BERT's names in graphs.
import type { Tensor } from '@tensorflow/tfjs';
import { z } from 'zod';
import {
  activationKey,
  countKey,
  evenHeadWidth,
  type Activation,
  type ConfigFile,
  type EncoderConfig,
} from './config.ts';
import type { Head, Initializer, Model, Parameter, PieceBatch } from './family.ts';
import { denseAndNorm, linearModule, normModule } from './modules.ts';

/** A checkpoint that was converted from one of these to another may keep its first prefix. */
export const prefixes = ['bert', 'roberta', 'albert', 'distilbert'];

/** Where a family's config.json departs from BERT's. */
interface ConfigDialect {
  aliases?: Record<string, string>;
  defaultPadding?: number;
  defaultActivation?: Activation;
}

export function readBertConfig(
  file: ConfigFile,
  { aliases, defaultPadding = 0, defaultActivation = 'gelu' }: ConfigDialect = {},
): EncoderConfig & { padding: number } {
  const keys = file.read(
    {
      num_hidden_layers: countKey(),
      hidden_size: countKey(),
      num_attention_heads: countKey(),
      intermediate_size: countKey(),
      vocab_size: countKey(),
      max_position_embeddings: countKey().default(512),
      type_vocab_size: countKey().default(2),
      pad_token_id: z.number().int().nonnegative().nullish(),
      layer_norm_eps: z.number().default(1e-12),
      initializer_range: z.number().positive().default(0.02),
      hidden_act: activationKey().optional(),
      position_embedding_type: z.literal('absolute').optional(),
      is_decoder: z.literal(false).optional(),
    },
    aliases,
  );
  evenHeadWidth(file, keys.hidden_size, keys.num_attention_heads);
  return {
    architecture: file.architecture,
    blocks: keys.num_hidden_layers,
    width: keys.hidden_size,
    heads: keys.num_attention_heads,
    innerWidth: keys.intermediate_size,
    vocabulary: keys.vocab_size,
    positions: keys.max_position_embeddings,
    firstPosition: 0,
    tokenTypes: keys.type_vocab_size,
    epsilon: keys.layer_norm_eps,
    activation: keys.hidden_act ?? defaultActivation,
    padding: keys.pad_token_id ?? defaultPadding,
    initialDeviation: keys.initializer_range,
  };
}

/** BERT's name for each module of a block. */
export const blockModules = {
  query: 'attention.self.query',
  key: 'attention.self.key',
  value: 'attention.self.value',
  attentionOutput: 'attention.output.dense',
  attentionNorm: 'attention.output.LayerNorm',
  inner: 'intermediate.dense',
  output: 'output.dense',
  outputNorm: 'output.LayerNorm',
};
type BlockModule = keyof typeof blockModules;

/** Where a checkpoint holds a block: the path to it, and its name for each module. */
export interface StoredBlock {
  path: string;
  modules: Record<BlockModule, string>;
}

const blockPath = (index: number): string => `encoder.layer.${index}`;

export function normal(config: EncoderConfig, zeroRow?: number): Initializer {
  return { kind: 'normal', deviation: config.initialDeviation ?? 0.02, zeroRow };
}

/** The weight and bias of a linear map, whose shape is [out, in], or of a LayerNorm, [width]. */
export function moduleParameters(
  config: EncoderConfig,
  name: string,
  shape: number[],
  checkpointName: string = name,
): Parameter[] {
  const isNorm = shape.length === 1;
  return [
    {
      name: `${name}.weight`,
      checkpointName: `${checkpointName}.weight`,
      shape,
      initializer: isNorm ? { kind: 'constant', value: 1 } : normal(config),
    },
    {
      name: `${name}.bias`,
      checkpointName: `${checkpointName}.bias`,
      shape: shape.slice(0, 1),
      initializer: { kind: 'constant', value: 0 },
    },
  ];
}

export function embeddingParameters(
  config: EncoderConfig,
  positionInitializer: Initializer = normal(config),
): Parameter[] {
  const width = config.embeddingWidth ?? config.width;
  const table = (kind: string, rows: number, initializer: Initializer): Parameter => ({
    name: `embeddings.${kind}_embeddings.weight`,
    shape: [rows, width],
    initializer,
  });
  return [
    { ...table('word', config.vocabulary, normal(config, config.padding)), rowPerPiece: true },
    table('position', config.positions, positionInitializer),
    ...(config.tokenTypes ? [table('token_type', config.tokenTypes, normal(config))] : []),
    ...moduleParameters(config, 'embeddings.LayerNorm', [width]),
  ];
}

export function blockParameters(
  config: EncoderConfig,
  index: number,
  stored: StoredBlock = { path: blockPath(index), modules: blockModules },
): Parameter[] {
  const { width, innerWidth } = config;
  const shapes: Record<BlockModule, number[]> = {
    query: [width, width],
    key: [width, width],
    value: [width, width],
    attentionOutput: [width, width],
    attentionNorm: [width],
    inner: [innerWidth, width],
    output: [width, innerWidth],
    outputNorm: [width],
  };
  return (Object.keys(shapes) as BlockModule[]).flatMap((module) =>
    moduleParameters(
      config,
      `${blockPath(index)}.${blockModules[module]}`,
      shapes[module],
      `${stored.path}.${stored.modules[module]}`,
    ),
  );
}

export function dense({ ops, weight }: Model, name: string, x: Tensor): Tensor {
  return ops.linear(x, weight(`${name}.weight`), weight(`${name}.bias`));
}

function normalised({ config, ops, weight }: Model, name: string, x: Tensor): Tensor {
  return ops.layerNorm(x, weight(`${name}.weight`), weight(`${name}.bias`), config.epsilon);
}

/** The attention mask of each length bucket: a piece sees all of its own text. */
export function prepare({ ops }: Model, { segments }: PieceBatch): Tensor[] {
  return segments.map(ops.segmentMask);
}

export function embed(model: Model, { pieces, positions, types }: PieceBatch): Tensor {
  const { tf } = model.ops;
  const lookUp = (kind: string, ids: Tensor): Tensor =>
    tf.gather(model.weight(`embeddings.${kind}_embeddings.weight`), tf.reshape(ids, [-1]));
  let sum = lookUp('word', pieces);
  if (model.config.tokenTypes)
    sum = tf.add(sum, lookUp('token_type', types ?? tf.zeros([1], 'int32')));
  sum = tf.add(sum, lookUp('position', positions));
  return normalised(model, 'embeddings.LayerNorm', sum);
}

export function block(model: Model, states: Tensor, index: number, masks: Tensor[]): Tensor {
  const { heads, activation = 'gelu' } = model.config;
  const { tf, activations, selfAttention } = model.ops;
  const nameOf = (module: BlockModule): string => `${blockPath(index)}.${blockModules[module]}`;
  const project = (module: BlockModule, x: Tensor): Tensor => dense(model, nameOf(module), x);
  const addAndNorm = (module: BlockModule, x: Tensor, residual: Tensor): Tensor =>
    normalised(model, nameOf(module), tf.add(x, residual));

  const mixed = selfAttention((role) => project(role, states), masks, heads);
  const attended = addAndNorm('attentionNorm', project('attentionOutput', mixed), states);
  // [places, innerWidth]
  const inner = activations[activation](project('inner', attended));
  return addAndNorm('outputNorm', project('output', inner), attended);
}

/** The head for masked pieces, from its modules' paths. Its activation is the blocks', unless given. */
export function maskedHead(
  paths: { dense: string; norm: string; output: string; bias?: string },
  activation?: Activation,
): Head {
  return {
    matrices: [`${paths.output}.weight`],
    biases: [`${paths.output}.bias`, ...(paths.bias ? [paths.bias] : [])],
    tied: true,
    readTransform(_, config) {
      const { width, embeddingWidth = width } = config;
      return denseAndNorm(
        linearModule(paths.dense, [embeddingWidth, width], normal(config), true),
        activation ?? config.activation ?? 'gelu',
        normModule(paths.norm, embeddingWidth, true),
      );
    },
  };
}

/** Each block ends with its own norm, so there is no final one. */
export const finish = (_: Model, states: Tensor): Tensor => states;
