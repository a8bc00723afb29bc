import { errorCode, InputError } from '@mathlens/compute/errors';
import { sha256 } from '@mathlens/compute/files';
import { openTensors, writeTensors } from '@mathlens/compute/safetensors';
import { checkFormat, type StoredFormat } from '@mathlens/compute/stored';
import type { Parameters, TrainingState } from '@mathlens/compute/training';

export interface EpochRecord {
  /** The mean training loss. */
  loss: number;
  /** At the best threshold. */
  devF1: number;
}

/** A training run at the end of an epoch. */
export interface Snapshot {
  state: TrainingState;
  steps: number;
  curve: EpochRecord[];
  /** The weights of the best epoch on dev, and their dev scores. */
  best: Parameters;
  devScores: number[];
}

const checkpointFormat: StoredFormat = { format: 'mathlens-training-checkpoint', version: 1 };

const digestOf = (tensors: Parameters): string =>
  sha256(
    Object.values(tensors)
      .map(({ buffer, byteOffset, byteLength }) =>
        sha256(new Uint8Array(buffer, byteOffset, byteLength)),
      )
      .join(),
  );

/** Writes named tensors as safetensors. Without its shape, a tensor is stored flat. */
export function writeParameters(
  path: string,
  values: Parameters,
  metadata: Record<string, string>,
  shapes: Parameters<number[]> = {},
): Promise<void> {
  const entries = Object.entries(values);
  const tensors = Object.fromEntries(
    entries.map(([name, { length }]) => [
      name,
      { dtype: 'F32' as const, shape: shapes[name] ?? [length] },
    ]),
  );
  return writeTensors(path, { tensors, metadata }, async (put) => {
    for (const [name, tensor] of entries) await put(name, 0, tensor);
  });
}

export function writeCheckpoint(path: string, { state, best, ...rest }: Snapshot): Promise<void> {
  const tensors = {
    ...state,
    ...Object.fromEntries(Object.entries(best).map(([name, values]) => [`best/${name}`, values])),
  };
  const { format, version } = checkpointFormat;
  return writeParameters(path, tensors, {
    format,
    version: String(version),
    run: JSON.stringify(rest),
    sha256: digestOf(tensors),
  });
}

/** Nothing, when the file is missing or damaged: training then starts over. */
export async function readCheckpoint(path: string): Promise<Snapshot | undefined> {
  try {
    const { metadata, tensors, floats } = await openTensors(path);
    checkFormat(path, metadata, checkpointFormat);
    const [state, best]: [TrainingState, Parameters] = [{}, {}];
    const all: Parameters = {};
    for (const name of tensors.keys()) {
      all[name] = await floats(name);
      if (name.startsWith('best/')) best[name.slice('best/'.length)] = all[name];
      else state[name] = all[name];
    }
    return digestOf(all) === metadata.sha256
      ? { ...JSON.parse(metadata.run!), state, best }
      : undefined;
  } catch (error) {
    if (error instanceof InputError || errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}
