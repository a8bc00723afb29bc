// The forward pass of any family. Stopping early, resuming and editing a layer are its options.
import { InputError } from '@mathlens/core/errors';
import type { Tensor } from '@tensorflow/tfjs';
import type { EncoderConfig } from './architectures/config.ts';
import type { PieceBatch } from './architectures/family.ts';
import { familyOf } from './architectures/lookup.ts';
import { operations, overPrefixes } from './architectures/operations.ts';

/** Layers are numbered as `hidden_states` in `transformers`. States are [places, width]. */
export interface ForwardPass {
  config: EncoderConfig;
  /** It is asked only for the `parametersOf` the layers that are computed. */
  weight(name: string): Tensor;
  batch: PieceBatch;
  /** A layer to resume from. Without it, the pass begins by embedding the pieces. */
  from?: { layer: number; states: Tensor };
  /** The last layer to compute: the model's last, unless given. */
  to?: number;
  /** Is handed each layer as it is computed. What it returns takes that layer's place. */
  edit?(states: Tensor, layer: number): Tensor;
}

/** The states of the layers that it computes: those after `from`, or from 0 on, up to `to`. */
export function forward({
  config,
  weight,
  batch,
  from,
  to = config.blocks,
  edit = (states) => states,
}: ForwardPass): Tensor[] {
  const start = from?.layer ?? 0;
  if (![start, to].every(Number.isInteger) || start < 0 || start > to || to > config.blocks) {
    throw new InputError(
      `A pass cannot run from layer ${start} to layer ${to}. The layers are 0 to ${config.blocks}.`,
    );
  }
  const family = familyOf(config);
  const model = { config, weight, ops: overPrefixes(operations, batch) };
  const shared = start < to ? family.prepare(model, batch) : undefined;
  const layers: Tensor[] = [];

  function complete(output: Tensor, layer: number): Tensor {
    const finished = layer === config.blocks ? family.finish(model, output) : output;
    const edited = edit(finished, layer);
    layers.push(edited);
    return edited;
  }

  let states = from?.states ?? complete(family.embed(model, batch), 0);
  for (let index = start; index < to; index++)
    states = complete(family.block(model, states, index, shared), index + 1);
  return layers;
}
