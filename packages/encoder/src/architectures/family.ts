// What a model family must define. Planning loads every family, so a family's file imports only
// types from tfjs, and is handed the tensor operations when it runs.
import type { Tensor } from '@tensorflow/tfjs';
import type { ConfigFile, EncoderConfig } from './config.ts';
import type { Operations } from './operations.ts';
import type { PieceBatch } from './piece-batch.ts';

export type { PieceBatch };

/** The values from which `transformers` starts to train a parameter. */
export type Initializer =
  | { kind: 'constant'; value: number }
  /**
   * With a mean of 0. The row of an embedding table's padding entry starts at zero. A value more
   * than `cutoff` deviations from 0 is drawn again.
   */
  | { kind: 'normal'; deviation: number; zeroRow?: number; cutoff?: number }
  /** The first `rows` of a table that follows from a formula. A checkpoint may leave it out. */
  | { kind: 'computed'; values(rows: number): Float32Array };

export interface Parameter {
  /** Its name in `Checkpoint.weights()` and in the traced graph, and so part of the store's keys. */
  name: string;
  /** Its name in a checkpoint, without the prefix, where that is not `name`. */
  checkpointName?: string;
  /** As the checkpoint holds it. */
  shape: number[];
  initializer: Initializer;
  /** Whether it has a row for each piece of the vocabulary. Fine-tuning drops the unused rows. */
  rowPerPiece?: boolean;
}

/** The parameters that each step reads. Steps may share one, by listing it under the same name. */
export interface ParametersByStep {
  embed: Parameter[];
  /** A list for each block, with those that it needs from `prepare`. */
  blocks: Parameter[][];
  finish: Parameter[];
}

/** What every step of a forward pass is handed. */
export interface Model<Config extends EncoderConfig = EncoderConfig> {
  config: Config;
  weight(name: string): Tensor;
  ops: Operations;
}

/** What a head does to the last layer before it scores the pieces. */
export interface HeadTransform {
  parameters: Parameter[];
  apply(model: Model, states: Tensor): Tensor;
}

/** A language-model head. Its names are a checkpoint's, and where there are several the first counts. */
export interface Head<Config extends EncoderConfig = EncoderConfig> {
  /** The matrix with a row for each piece. */
  matrices: string[];
  /** The bias with a number for each piece. */
  biases?: string[];
  /** Whether the matrix is the table of embeddings, unless `tie_word_embeddings` says. */
  tied: boolean;
  /** Keys that only the head needs are read here, since the config is part of the store's keys. */
  readTransform?(file: ConfigFile, config: Config): HeadTransform;
}

/** States are [places, width]. `Shared` is what `prepare` computes for the blocks. */
export interface Family<Config extends EncoderConfig = EncoderConfig, Shared = unknown> {
  /** The result must be plain JSON: it is hashed into the revision of the untrained twin. */
  readConfig(file: ConfigFile): Config;
  /** What a checkpoint with a task head may put before each name, as `bert` in `bert.encoder`. */
  prefixes: readonly string[];
  /** Whether its linear maps are stored as [inputs, outputs], as those of a `Conv1D` are. */
  inputsFirst?: boolean;
  parameters(config: Config): ParametersByStep;
  /**
   * In int8, the blocks' matrices that stay in `float32` because rounding them does harm, and those
   * whose inputs need no mixing, by their names. `test/experiments/int8.ts` measures a choice.
   */
  int8?: { float32?: RegExp; unmixed?: RegExp };
  /** What the blocks need besides the states, such as attention masks or rotary angles. */
  prepare(model: Model<Config>, batch: PieceBatch): Shared;
  /** Layer 0. */
  embed(model: Model<Config>, batch: PieceBatch): Tensor;
  /** Layer `index + 1`, from layer `index`. */
  block(model: Model<Config>, states: Tensor, index: number, shared: Shared): Tensor;
  /** Turns the last block's output into the last layer, as a final norm does. */
  finish(model: Model<Config>, states: Tensor): Tensor;
  /** Predicts a decoder's next piece, or an encoder's masked one. Erasure needs it. */
  head?: Head<Config>;
}
