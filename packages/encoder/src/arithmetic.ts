// Which of a model's products run in 8-bit integers. Planning imports this, so it loads no tfjs.
import {
  arithmetics,
  int8Obstacle,
  type Arithmetic,
  type EngineOptions,
} from '@mathlens/compute/engines';
import { InputError } from '@mathlens/core/errors';
import type { EncoderConfig } from './architectures/config.ts';
import { parametersOf } from './architectures/lookup.ts';

export function checkArithmetic(
  name: string,
  config: EncoderConfig,
  arithmetic: Arithmetic = 'float32',
): void {
  if (!arithmetics.includes(arithmetic))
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
): string[] {
  return parametersOf(config, { from, to })
    .filter(({ shape }) => shape.length === 2)
    .map(({ name }) => name);
}
