// Copies the rows of a sample from a file of activations into the store, where probes read them.
import { inBatches } from '@mathlens/compute/packing';
import { sha256 } from '@mathlens/core/files';
import type { Progress } from '@mathlens/core/progress';
import type { Vectors } from '../encoder.ts';
import { chosenLayers } from '../model.ts';
import { readVectors, writeShard, type EmbeddingManifest } from '../store.ts';
import type { ActivationFile } from './activation-file.ts';
import { readRows, type LocatedFormula } from './rows.ts';

/** Part of each key. Raise it when the same file would be read into other numbers. */
const readingVersion = 1;
const formulasPerPart = 1000;

function joined(arrays: readonly Vectors[]): Vectors {
  const kind = arrays.some((array) => array instanceof Uint16Array) ? Uint16Array : Float32Array;
  const whole = new kind(arrays.reduce((total, { length }) => total + length, 0));
  let at = 0;
  for (const array of arrays) {
    whole.set(array, at);
    at += array.length;
  }
  return whole;
}

/** Makes sure that the store holds these formulas' rows. One layer of them is in memory at a time. */
export async function storeActivations(
  file: ActivationFile,
  formulas: readonly LocatedFormula[],
  { layers = 'all', progress }: { layers?: 'all' | readonly number[]; progress?: Progress } = {},
): Promise<EmbeddingManifest> {
  const model = await file.info();
  const parts = inBatches(formulas, formulasPerPart).map((part) => {
    const ranges = part.map(({ rows }) => rows);
    return {
      key: sha256(JSON.stringify(['activations', readingVersion, model.revision, ranges])),
      lengths: ranges.map(([start, end]) => end - start),
    };
  });
  const chosen = chosenLayers(model, layers);
  for (const [done, layer] of chosen.entries()) {
    let vectors: Vectors[][] | undefined;
    for (const [at, { key }] of parts.entries()) {
      if (await readVectors(key, layer)) continue;
      vectors ??= inBatches(await readRows(file, layer, formulas), formulasPerPart);
      await writeShard(key, layer, joined(vectors[at]!), model);
    }
    progress?.(`Reading ${model.name}`, done + 1, chosen.length);
  }
  return { model, parts };
}
