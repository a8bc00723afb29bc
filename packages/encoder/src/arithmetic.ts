// Which of a model's products run in 8-bit integers. Planning imports this, so it loads no tfjs.
import type { Definition } from '@mathlens/compute';
import {
  arithmetics,
  int8Obstacle,
  type Arithmetic,
  type EngineOptions,
} from '@mathlens/compute/engines';
import { InputError } from '@mathlens/core/errors';
import type { EncoderConfig } from './architectures/config.ts';
import { familyOf, parametersOf } from './architectures/lookup.ts';

export function checkArithmetic(arithmetic: Arithmetic = 'float32'): void {
  if (arithmetics.includes(arithmetic)) return;
  throw new InputError(
    `There is no arithmetic "${arithmetic}". Choose from ${arithmetics.join(', ')}.`,
  );
}

export function checkEngine(
  { arithmetic }: { arithmetic?: Arithmetic },
  { engine }: EngineOptions,
): void {
  const obstacle = arithmetic === 'int8' && int8Obstacle(engine);
  if (obstacle) throw new InputError(`${obstacle}.`);
}

/** The matrices of the blocks between two layers. Layer 0 is the same as in float32. */
export function int8Weights(
  config: EncoderConfig,
  { from = 0, to }: { from?: number; to?: number },
): Definition['int8Weights'] {
  const { float32, unmixed } = familyOf(config).int8 ?? {};
  return parametersOf(config, { from, to })
    .filter(({ name, shape }) => shape.length === 2 && !float32?.test(name))
    .map(({ name }) => ({ name, unmixed: unmixed?.test(name) }));
}
