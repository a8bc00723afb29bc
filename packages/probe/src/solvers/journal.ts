import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { engineVersion, graphDigest, type EngineOptions } from '@mathlens/compute';
import { errorCode, InputError } from '@mathlens/core/errors';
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
export interface Journal {
  read(seed: number): Promise<Snapshot | undefined>;
  /** Saves this and the other seeds' last snapshots, if the last save is long enough ago. */
  note(seed: number, snapshot: Snapshot): Promise<void>;
  discard(): Promise<void>;
}

export interface Subject {
  examples: readonly (readonly Labelled[])[];
  shape: ProbeShape;
  /** All else that decides the course of training. */
  settings: unknown;
  options: EngineOptions;
  saveEveryMs: number;
}

const format: StoredFormat = { format: 'mathlens-probe-checkpoint', version: 1 };
const tensorNames = ['weights', 'momentum', 'energy', 'best'] as const;

/** A hash of all that the run depends on, its code too, so that no other resumes from it. */
function keyOf({ examples, shape, settings, options }: Subject): string {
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
    const [weights, momentum, energy, best] = await Promise.all(tensorNames.map(floats));
    const snapshot = {
      weights,
      momentum,
      energy,
      best,
      devLosses: String(metadata.devLosses).split(',').map(Number),
    } as Snapshot;
    return digestOf(snapshot) === metadata.sha256 ? snapshot : undefined;
  } catch (error) {
    if (error instanceof InputError || errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

function writeSnapshot(path: string, snapshot: Snapshot): Promise<void> {
  const tensors = tensorNames.map((name) => [
    name,
    { dtype: 'F32', shape: [snapshot[name].length] },
  ]);
  const metadata = {
    format: format.format,
    version: String(format.version),
    devLosses: snapshot.devLosses.join(),
    sha256: digestOf(snapshot),
  };
  return writeTensors(path, { tensors: Object.fromEntries(tensors), metadata }, async (put) => {
    for (const name of tensorNames) await put(name, 0, snapshot[name]);
  });
}

/** Hashing every vector takes seconds, so it waits for a save, or for a file that may be this run's. */
export function openJournal(subject: Subject): Journal {
  const folder = join(cacheRoot(), 'training');
  const glimpse = subject.examples[0]!.slice(0, 50).map(({ heads, vectors }) => [
    heads,
    vectors[0],
    vectors.at(-1),
  ]);
  const prefix = `probe-${sha256(JSON.stringify([subject.shape, subject.settings, glimpse])).slice(0, 16)}`;
  const seen = existsSync(folder) && readdirSync(folder).some((file) => file.startsWith(prefix));
  let key: string | undefined;
  const pathOf = (seed: number): string =>
    join(folder, `${prefix}-${(key ??= keyOf(subject))}-${seed}.safetensors`);
  const [unsaved, seeds] = [new Map<number, Snapshot>(), new Set<number>()];
  let savedAt = Date.now();
  return {
    async read(seed) {
      seeds.add(seed);
      return seen ? readSnapshot(pathOf(seed)) : undefined;
    },
    async note(seed, snapshot) {
      unsaved.set(seed, snapshot);
      if (Date.now() - savedAt < subject.saveEveryMs) return;
      for (const [of, last] of unsaved) await writeSnapshot(pathOf(of), last);
      unsaved.clear();
      savedAt = Date.now();
    },
    async discard() {
      if (key) for (const seed of seeds) await rm(pathOf(seed), { force: true });
    },
  };
}
