// Finds a family's parameters among the tensors of a checkpoint.
import { InputError } from '@mathlens/core/errors';
import type { EncoderConfig } from '../architectures/config.ts';
import type { Parameter } from '../architectures/family.ts';
import { parametersOf } from '../architectures/lookup.ts';
import type { StoredTensors } from './weight-files.ts';

export type Weights = Map<string, Float32Array>;

/** The weights for a part of a pass. `from` and `to` are layers, as in `forward`. */
export interface WeightSelection {
  from?: number;
  to?: number;
  /** Distinct ids in rising order. A table with a row for each piece need hold only their rows. */
  pieces?: readonly number[];
}

/** Rows of one length, end to end. */
export function stacked(rows: readonly Float32Array[]): Float32Array {
  const width = rows[0]?.length ?? 0;
  const table = new Float32Array(rows.length * width);
  rows.forEach((row, at) => table.set(row, at * width));
  return table;
}

/** Just the selected weights, out of those that a checkpoint gave, which may be more. */
export function narrowed(
  weights: Weights,
  config: EncoderConfig,
  { pieces, ...layers }: WeightSelection,
): Weights {
  function valuesOf({ name, shape, rowPerPiece }: Parameter): Float32Array {
    const [values, width] = [weights.get(name)!, shape[1]!];
    if (!pieces || !rowPerPiece || values.length === pieces.length * width) return values;
    return stacked(pieces.map((id) => values.subarray(id * width, (id + 1) * width)));
  }
  return new Map(parametersOf(config, layers).map((one) => [one.name, valuesOf(one)]));
}

/**
 * A stored name without the prefixes of PyTorch's `DataParallel` and of a task head. Checkpoints
 * that came from TensorFlow say gamma and beta for a norm's weight and bias.
 */
export function plainName(stored: string, prefixes: readonly string[]): string {
  const name = stored
    .replace(/^module\./, '')
    .replace(/\.gamma$/, '.weight')
    .replace(/\.beta$/, '.bias');
  const prefix = prefixes.find((known) => name.startsWith(`${known}.`));
  return prefix ? name.slice(prefix.length + 1) : name;
}

/** Reads these parameters, and no other tensor of the files. `heads` are from `tiedHeads`. */
export async function readWeights(
  files: readonly StoredTensors[],
  parameters: readonly Parameter[],
  {
    model,
    prefixes,
    pieces,
    heads = [],
  }: { model: string; prefixes: readonly string[]; heads?: string[] } & Pick<
    WeightSelection,
    'pieces'
  >,
): Promise<Weights> {
  const places = new Map(
    files.flatMap((file) =>
      [...file.tensors.keys()].map((stored) => [plainName(stored, prefixes), { file, stored }]),
    ),
  );
  const weights: Weights = new Map();
  for (const { name, checkpointName = name, shape, initializer, rowPerPiece } of parameters) {
    // A file that was written from `Checkpoint.weights()` has the graph's names.
    const names = [checkpointName, name, ...(rowPerPiece ? heads : [])];
    const place = names.map((known) => places.get(known)).find(Boolean);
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
    if (pieces && rowPerPiece && file.row) {
      const rows: Float32Array[] = [];
      for (const id of pieces) rows.push(await file.row(stored, id));
      weights.set(name, stacked(rows));
    } else weights.set(name, await file.floats(stored));
  }
  return weights;
}
