import { isMissingOrDamaged } from '@mathlens/core/errors';
import type { StoredFormat } from '@mathlens/core/stored';
import type { Parameters, TrainingState } from '@mathlens/compute/training';
import { readParameters, writeParameters } from './parameter-file.ts';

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

export function writeCheckpoint(path: string, { state, best, ...rest }: Snapshot): Promise<void> {
  const kept = Object.entries(best).map(([name, values]) => [`best/${name}`, values]);
  const values = { ...state, ...Object.fromEntries(kept) };
  return writeParameters(path, checkpointFormat, { values, about: rest });
}

/** Undefined when the file is missing or damaged: training then starts over. */
export async function readCheckpoint(path: string): Promise<Snapshot | undefined> {
  try {
    const { values, about } = await readParameters<Omit<Snapshot, 'state' | 'best'>>(
      path,
      checkpointFormat,
    );
    const [state, best]: [TrainingState, Parameters] = [{}, {}];
    for (const [name, tensor] of Object.entries(values)) {
      if (name.startsWith('best/')) best[name.slice('best/'.length)] = tensor;
      else state[name] = tensor;
    }
    return { ...about, state, best };
  } catch (error) {
    if (isMissingOrDamaged(error)) return undefined;
    throw error;
  }
}
