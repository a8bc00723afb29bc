import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { engineVersion, graphDigest, type EngineOptions } from '@mathlens/compute';
import { isMissingOrDamaged } from '@mathlens/core/errors';
import { cacheRoot, sha256 } from '@mathlens/core/files';
import { openTensors, writeTensors } from '@mathlens/core/safetensors';
import { checkFormat, type StoredFormat } from '@mathlens/core/stored';
import { packageDigest } from '@mathlens/core/source-digest';
import type { Labelled } from './batches.ts';
import { stepDefinition, type ProbeShape } from '../objectives/distance-probe.ts';
import type { ProbeState } from './engine.ts';

/** A seed's training at the end of an epoch. */
export interface Snapshot extends ProbeState {
  best: Float32Array;
  devLosses: number[];
}

/** Lets a run that was cut short go on from its last saved epoch, to the same result. */
export interface Checkpoints {
  /** A hash of all that the run depends on. It reads every vector. */
  key(): string;
  read(seed: number): Promise<Snapshot | undefined>;
  /** Saves this and the other seeds' last snapshots, if the last save is long enough ago. */
  record(seed: number, snapshot: Snapshot): Promise<void>;
  discard(): Promise<void>;
}

export interface TrainingRun {
  examples: readonly (readonly Labelled[])[];
  shape: ProbeShape;
  /** All else that decides the course of training. */
  settings: unknown;
  options: EngineOptions;
  saveEveryMs: number;
}

const format: StoredFormat = { format: 'mathlens-probe-checkpoint', version: 1 };
const tensorNames = ['weights', 'momentum', 'secondMoment', 'best'] as const;

/** The format has the second moment under the key `energy`. */
const storedName = (name: (typeof tensorNames)[number]): string =>
  name === 'secondMoment' ? 'energy' : name;

/** A hash of all that the run depends on, its code too, so that no other resumes from it. */
function keyOf({ examples, shape, settings, options }: TrainingRun): string {
  const hash = createHash('sha256');
  const graph = graphDigest(stepDefinition({ rows: 1, length: 32 }, shape));
  const sizes = examples.map((split) => split.map(({ heads }) => heads.length));
  hash.update(JSON.stringify([shape, settings, engineVersion(options), graph, sizes]));
  hash.update(packageDigest(import.meta.url));
  for (const { heads, gold, vectors } of examples.flat())
    hash.update(heads.join()).update(gold).update(vectors);
  return hash.digest('hex');
}

const digestOf = (snapshot: Snapshot): string =>
  sha256(
    JSON.stringify([
      snapshot.devLosses,
      ...tensorNames.map((name) => sha256(Buffer.from(snapshot[name].slice().buffer))),
    ]),
  );

async function readSnapshot(path: string): Promise<Snapshot | undefined> {
  try {
    const { metadata, floats } = await openTensors(path);
    checkFormat(path, metadata, format);
    const [weights, momentum, secondMoment, best] = await Promise.all(
      tensorNames.map((name) => floats(storedName(name))),
    );
    const snapshot = {
      weights,
      momentum,
      secondMoment,
      best,
      devLosses: String(metadata.devLosses).split(',').map(Number),
    } as Snapshot;
    return digestOf(snapshot) === metadata.sha256 ? snapshot : undefined;
  } catch (error) {
    if (isMissingOrDamaged(error)) return undefined;
    throw error;
  }
}

function writeSnapshot(path: string, snapshot: Snapshot): Promise<void> {
  const tensors = tensorNames.map((name) => [
    storedName(name),
    { dtype: 'F32', shape: [snapshot[name].length] },
  ]);
  const metadata = {
    format: format.format,
    version: String(format.version),
    devLosses: snapshot.devLosses.join(),
    sha256: digestOf(snapshot),
  };
  return writeTensors(path, { tensors: Object.fromEntries(tensors), metadata }, async (put) => {
    for (const name of tensorNames) await put(storedName(name), 0, snapshot[name]);
  });
}

/**
 * A file's name has a quick hash of a few examples, then the full key. The key takes seconds, so it
 * is computed only to save, or when a file with the same quick hash exists.
 */
export function openCheckpoints(run: TrainingRun): Checkpoints {
  const folder = join(cacheRoot(), 'training');
  const sample = run.examples[0]!.slice(0, 50).map(({ heads, vectors }) => [
    heads,
    vectors[0],
    vectors.at(-1),
  ]);
  const prefix = `probe-${sha256(JSON.stringify([run.shape, run.settings, sample])).slice(0, 16)}`;
  const seen = existsSync(folder) && readdirSync(folder).some((file) => file.startsWith(prefix));
  let key: string | undefined;
  const fullKey = (): string => (key ??= keyOf(run));
  const pathOf = (seed: number): string =>
    join(folder, `${prefix}-${fullKey()}-${seed}.safetensors`);
  const [unsaved, seeds] = [new Map<number, Snapshot>(), new Set<number>()];
  let savedAt = Date.now();
  return {
    key: fullKey,
    async read(seed) {
      seeds.add(seed);
      return seen ? readSnapshot(pathOf(seed)) : undefined;
    },
    async record(seed, snapshot) {
      unsaved.set(seed, snapshot);
      if (Date.now() - savedAt < run.saveEveryMs) return;
      for (const [of, last] of unsaved) await writeSnapshot(pathOf(of), last);
      unsaved.clear();
      savedAt = Date.now();
    },
    async discard() {
      if (key) for (const seed of seeds) await rm(pathOf(seed), { force: true });
    },
  };
}
