// What was released under other names: entry points whose code is in `core`, and Adam's `energy`.
// Only types come from tfjs and `adam.ts`, so that these entry points load no engine.
import type { Tensor } from '@tensorflow/tfjs';
import type * as adam from './adam.ts';

export * from '@mathlens/core/errors';
export * from '@mathlens/core/files';
export * from '@mathlens/core/progress';
export * from '@mathlens/core/random';
export * from '@mathlens/core/safetensors';
export * from '@mathlens/core/shell';
export * from '@mathlens/core/source-digest';
export * from '@mathlens/core/stored';

/** The state of `@mathlens/compute/adam`, with its second moment under the name `energy`. */
export interface AdamState<T = Tensor> {
  weights: T;
  momentum: T;
  energy: T;
}

/** Makes a step of Adam take and give that state. */
export function withReleasedState(
  step: typeof adam.adamStep,
): (state: AdamState, gradient: Tensor, scalars: Tensor) => AdamState {
  return ({ weights, momentum, energy }, gradient, scalars) => {
    const next = step({ weights, momentum, secondMoment: energy }, gradient, scalars);
    return { weights: next.weights, momentum: next.momentum, energy: next.secondMoment };
  };
}
