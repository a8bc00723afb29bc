// Keeps finished probes in the store, under a hash of all that decides them. A model's name is no
// part of that, and neither are the other seeds of a run.
import { utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { errorCode, isMissingOrDamaged } from '@mathlens/core/errors';
import { cacheRoot, sha256 } from '@mathlens/core/files';
import { openTensors, writeTensors } from '@mathlens/core/safetensors';
import { checkFormat, type StoredFormat } from '@mathlens/core/stored';
import type { Solution } from './solver.ts';

const format: StoredFormat = { format: 'mathlens-finished-probe', version: 1 };

const pathOf = (key: string, seed: number): string =>
  join(cacheRoot(), 'probes', `${key}-${seed}.safetensors`);

const digestOf = (weights: Float32Array, history: string): string =>
  sha256(history + sha256(Buffer.from(weights.slice().buffer)));

/** A damaged file counts as absent. */
async function readSolution(path: string): Promise<Solution | undefined> {
  try {
    const { metadata, floats } = await openTensors(path);
    checkFormat(path, metadata, format);
    const [weights, history] = [await floats('weights'), metadata.history ?? ''];
    if (digestOf(weights, history) !== metadata.sha256) return undefined;
    return { weights, ...JSON.parse(history) };
  } catch (error) {
    if (isMissingOrDamaged(error)) return undefined;
    throw error;
  }
}

function writeSolution(path: string, { weights, ...rest }: Solution): Promise<void> {
  const history = JSON.stringify(rest);
  const metadata = {
    format: format.format,
    version: String(format.version),
    history,
    sha256: digestOf(weights, history),
  };
  const tensors = { weights: { dtype: 'F32' as const, shape: [weights.length] } };
  return writeTensors(path, { tensors, metadata }, (put) => put('weights', 0, weights));
}

/** The stored probe of a run's key and a seed. If there is none, it is solved for and stored. */
export async function finishedProbe(
  key: string,
  seed: number,
  solve: () => Promise<Solution>,
): Promise<Solution> {
  const path = pathOf(key, seed);
  const stored = await readSolution(path);
  if (stored) {
    // The file's time tells pruning when it was last used. A read-only store goes without.
    await utimes(path, new Date(), new Date()).catch(() => {});
    return stored;
  }
  const solution = await solve();
  await writeSolution(path, solution).catch((error: unknown) => {
    if (!['EACCES', 'EROFS'].includes(errorCode(error) ?? '')) throw error;
  });
  return solution;
}
