// PyTorch's modules, for the families that keep their checkpoints' names: what each holds and does.
import type { Tensor } from '@tensorflow/tfjs';
import type { Activation } from './config.ts';
import type { HeadTransform, Initializer, Model, Parameter } from './family.ts';

/** A module's parameters. */
export type Module = [weight: Parameter] | [weight: Parameter, bias: Parameter];

function moduleOf(path: string, shape: number[], initializer: Initializer, biases: number): Module {
  const weight = { name: `${path}.weight`, shape, initializer };
  if (biases === 0) return [weight];
  const zeros: Initializer = { kind: 'constant', value: 0 };
  return [weight, { name: `${path}.bias`, shape: [biases], initializer: zeros }];
}

export function linearModule(
  path: string,
  shape: [outputs: number, inputs: number],
  initializer: Initializer,
  hasBias: boolean,
): Module {
  return moduleOf(path, shape, initializer, hasBias ? shape[0] : 0);
}

/** GPT-2's linear map, whose matrix is stored transposed. */
export function conv1dModule(
  path: string,
  shape: [inputs: number, outputs: number],
  initializer: Initializer,
): Module {
  return moduleOf(path, shape, initializer, shape[1]);
}

export function normModule(path: string, width: number, hasBias: boolean): Module {
  return moduleOf(path, [width], { kind: 'constant', value: 1 }, hasBias ? width : 0);
}

/** The embeddings of the vocabulary's pieces. */
export function pieceTable(
  path: string,
  { vocabulary, width }: Model['config'],
  initializer: Initializer,
): Module {
  return [{ name: `${path}.weight`, shape: [vocabulary, width], initializer, rowPerPiece: true }];
}

/** The parameters of each block, from its modules by name. */
export function parametersByBlock(
  blocks: number,
  modulesOf: (index: number) => Record<string, Module | undefined>,
): Parameter[][] {
  return Array.from({ length: blocks }, (_, index) =>
    Object.values(modulesOf(index)).flatMap((module) => module ?? []),
  );
}

export function lookUp({ ops: { tf }, weight }: Model, [table]: Module, ids: Tensor): Tensor {
  return tf.gather(weight(table.name), tf.reshape(ids, [-1]));
}

export function linear({ ops, weight }: Model, [matrix, bias]: Module, x: Tensor): Tensor {
  return ops.linear(x, weight(matrix.name), bias && weight(bias.name));
}

export function conv1d({ ops: { tf }, weight }: Model, [matrix, bias]: Module, x: Tensor): Tensor {
  return tf.add(tf.matMul(x, weight(matrix.name)), weight(bias!.name));
}

export function layerNorm({ config, ops, weight }: Model, [gain, bias]: Module, x: Tensor): Tensor {
  const shift = bias ? weight(bias.name) : ops.tf.zeros(gain.shape);
  return ops.layerNorm(x, weight(gain.name), shift, config.epsilon);
}

/** How an encoder's head begins: a linear map, an activation and a LayerNorm. */
export function denseAndNorm(dense: Module, activation: Activation, norm: Module): HeadTransform {
  return {
    parameters: [...dense, ...norm],
    apply: (model, states) =>
      layerNorm(model, norm, model.ops.activations[activation](linear(model, dense, states))),
  };
}

export function rmsNorm({ config, ops, weight }: Model, [gain]: Module, x: Tensor): Tensor {
  return ops.rmsNorm(x, weight(gain.name), config.epsilon);
}
