// Compiles a loss into a step of AdamW, and a model into a prediction, over named parameters.
import * as tf from '@tensorflow/tfjs';
import { adamScalars, adamStep, type AdamState } from './adam.ts';
import type { EngineOptions, Numbers } from './engines/engines.ts';
import { compile } from './engines/program.ts';
import type { Definition, InputSpec } from './trace/trace.ts';

/** A model's parameters, by name. */
export type Parameters<T = Float32Array> = Record<string, T>;

/** A function of a batch and of parameters, both of fixed shapes. */
export interface Parametrised<Result> {
  shapes: Parameters<number[]>;
  inputs: Record<string, InputSpec>;
  compute(parameters: Parameters<tf.Tensor>, batch: Record<string, tf.Tensor>): Result;
}

export type Batch = Record<string, Numbers>;

/** All that training needs to go on: `weights/NAME`, `momentum/NAME` and `energy/NAME`. */
export type TrainingState = Record<string, Float32Array>;

/** Checkpoints store a `TrainingState` under its keys, so the second moment keeps the prefix `energy`. */
const prefixes: AdamState<string> = {
  weights: 'weights',
  momentum: 'momentum',
  secondMoment: 'energy',
};
type Role = keyof AdamState;
const roles = Object.keys(prefixes) as Role[];

const keyOf = (role: Role, name: string): string => `${prefixes[role]}/${name}`;

function inRole<T, U = T>(
  role: Role,
  parameters: Parameters<T>,
  change?: (value: T) => U,
): Record<string, U> {
  const entries = Object.entries(parameters);
  return Object.fromEntries(
    entries.map(([name, value]) => [keyOf(role, name), change ? change(value) : value]),
  ) as Record<string, U>;
}

export function weightsOf<T>(state: Record<string, T>): Parameters<T> {
  const entries = Object.entries(state).filter(([name]) => name.startsWith('weights/'));
  return Object.fromEntries(entries.map(([name, value]) => [name.slice('weights/'.length), value]));
}

export function startingState(weights: Parameters): TrainingState {
  const zeros = ({ length }: Float32Array): Float32Array => new Float32Array(length);
  return {
    ...inRole('weights', weights),
    ...inRole('momentum', weights, zeros),
    ...inRole('secondMoment', weights, zeros),
  };
}

/** The loss, and its gradient under each parameter's name. */
export function lossAndGradients(
  loss: Parametrised<tf.Tensor>,
  parameters: Parameters<tf.Tensor>,
  batch: Record<string, tf.Tensor>,
): { value: tf.Tensor; gradients: Parameters<tf.Tensor> } {
  const names = Object.keys(loss.shapes);
  const named = (tensors: tf.Tensor[]): Parameters<tf.Tensor> =>
    Object.fromEntries(names.map((name, i) => [name, tensors[i]!]));
  const { value, grads } = tf.valueAndGrads((...tensors) => loss.compute(named(tensors), batch))(
    names.map((name) => parameters[name]!),
  );
  return { value, gradients: named(grads) };
}

/** One step of AdamW. The input `kept` is the share of each weight that weight decay leaves. */
export function trainingDefinition(loss: Parametrised<tf.Tensor>): Definition {
  const state = roles.map((role) => inRole(role, loss.shapes, (shape) => ({ shape })));
  return {
    inputs: Object.assign(
      { ...loss.inputs, scalars: { shape: [2] }, kept: { shape: [] } },
      ...state,
    ),
    compute(inputs) {
      const { value, gradients } = lossAndGradients(loss, weightsOf(inputs), inputs);
      const outputs: Record<string, tf.Tensor> = { loss: value };
      for (const [name, gradient] of Object.entries(gradients)) {
        const [weights, momentum, secondMoment] = roles.map((role) => inputs[keyOf(role, name)]!);
        const before = {
          weights: tf.mul(weights!, inputs.kept!),
          momentum: momentum!,
          secondMoment: secondMoment!,
        };
        const after = adamStep(before, gradient, inputs.scalars!);
        for (const role of roles) outputs[keyOf(role, name)] = after[role];
      }
      return outputs;
    },
  };
}

export interface Trainer {
  /** `step` counts from 1. */
  step(
    state: TrainingState,
    batch: Batch,
    at: { step: number; learningRate: number; weightDecay: number },
  ): Promise<{ state: TrainingState; loss: number }>;
  release(): Promise<void>;
}

export async function compileTraining(
  loss: Parametrised<tf.Tensor>,
  options?: EngineOptions,
): Promise<Trainer> {
  const program = await compile(trainingDefinition(loss), options);
  return {
    async step(state, batch, { step, learningRate, weightDecay }) {
      const kept = Float32Array.of(1 - learningRate * weightDecay);
      const { loss, ...next } = await program.run({
        ...batch,
        ...state,
        kept,
        scalars: adamScalars(learningRate, step),
      });
      return { state: next as TrainingState, loss: loss![0]! };
    },
    release: program.release,
  };
}

export interface Predictor {
  run(weights: Parameters, batch: Batch): Promise<Float32Array>;
  release(): Promise<void>;
}

export async function compilePrediction(
  model: Parametrised<tf.Tensor>,
  options?: EngineOptions,
): Promise<Predictor> {
  const inputs = { ...model.inputs, ...inRole('weights', model.shapes, (shape) => ({ shape })) };
  const program = await compile(
    { inputs, compute: (all) => ({ result: model.compute(weightsOf(all), all) }) },
    options,
  );
  return {
    run: async (weights, batch) =>
      (await program.run({ ...batch, ...inRole('weights', weights) })).result as Float32Array,
    release: program.release,
  };
}
