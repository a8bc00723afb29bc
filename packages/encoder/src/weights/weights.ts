// Finds a family's parameters among the tensors of a checkpoint.
import { InputError } from '@mathlens/core/errors';
import type { Parameter } from '../architectures/family.ts';
import type { StoredTensors } from './weight-files.ts';

export type Weights = Map<string, Float32Array>;

/**
 * A stored name without the prefixes of PyTorch's `DataParallel` and of a task head. Checkpoints
 * that came from TensorFlow say gamma and beta for a norm's weight and bias.
 */
function plainName(stored: string, prefixes: readonly string[]): string {
  const name = stored
    .replace(/^module\./, '')
    .replace(/\.gamma$/, '.weight')
    .replace(/\.beta$/, '.bias');
  const prefix = prefixes.find((known) => name.startsWith(`${known}.`));
  return prefix ? name.slice(prefix.length + 1) : name;
}

/** Reads these parameters, and no other tensor of the files. */
export async function readWeights(
  files: readonly StoredTensors[],
  parameters: readonly Parameter[],
  { model, prefixes }: { model: string; prefixes: readonly string[] },
): Promise<Weights> {
  const places = new Map(
    files.flatMap((file) =>
      [...file.tensors.keys()].map((stored) => [plainName(stored, prefixes), { file, stored }]),
    ),
  );
  const weights: Weights = new Map();
  for (const { name, checkpointName = name, shape, initializer } of parameters) {
    // A file that was written from `Checkpoint.weights()` has the graph's names.
    const place = places.get(checkpointName) ?? places.get(name);
    if (!place && initializer.kind === 'computed') {
      weights.set(name, initializer.values(shape[0]!));
      continue;
    }
    if (!place)
      throw new InputError(`${model} lacks ${checkpointName}, which its config.json calls for.`);
    const { file, stored } = place;
    const found = file.tensors.get(stored)!.shape;
    if (found.join() !== shape.join()) {
      throw new InputError(
        `${model} holds ${stored} as [${found.join(', ')}], but its config.json calls for [${shape.join(', ')}].`,
      );
    }
    weights.set(name, await file.floats(stored));
  }
  return weights;
}
